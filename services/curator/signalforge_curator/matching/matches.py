"""Matches undecided items: first into developments, and then the developments into stories."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from signalforge_curator.matching import linking
from signalforge_curator.matching.comparison import Comparison
from signalforge_curator.matching.index import Edges, Index, Rows
from signalforge_curator.matching.linking import Group, Scorer, Thresholds
from signalforge_shared.config.curator import CuratorSettings

NEIGHBOURS = 20

_FAINTEST_LIKENESS = 0.08
_NEVER = 1.0


@dataclass(frozen=True, slots=True)
class Place:
    """Where a decided item is."""

    story_id: str
    development_id: str
    reports: bool = True
    """False if it is only about the development."""


@dataclass(frozen=True)
class DevelopmentMatch:
    rows: list[int]
    """Its undecided items."""
    earlier: Place | None
    """The development that they retell, if it is not a new one."""
    confidence: dict[int, float] = field(default_factory=dict)
    """By row. An item that is like no other has none."""


@dataclass(frozen=True)
class StoryMatch:
    earlier: list[str]
    """The stories that it continues. More than one is a merge."""
    developments: list[DevelopmentMatch]


@dataclass(frozen=True)
class Scorers:
    same_development: Scorer
    same_story: Scorer


def match(
    index: Index,
    edges: Edges,
    places: Sequence[Place | None],
    undecided: Sequence[int],
    scorers: Scorers,
    settings: CuratorSettings,
    apart: Collection[frozenset[str]] = (),
) -> list[StoryMatch]:
    """`places` has an entry for each row of the index. Stories in `apart` are never merged."""
    if not undecided:
        return []
    rows, local = _within_reach(index, edges, places, undecided)
    comparison = Comparison(index, rows, local)
    placed = {row: place for row in rows.tolist() if (place := places[row])}
    join, go_on = settings.join_threshold, settings.continue_threshold

    reports: defaultdict[Place, list[int]] = defaultdict(list)
    for row, place in placed.items():
        if place.reports:
            reports[place].append(row)
    seeds = [Group(members, earlier=[place]) for place, members in reports.items()]
    seeds += [Group([row], [row]) for row in undecided]
    linked = linking.link(
        comparison, rows, seeds, scorers.same_development, Thresholds(join, go_on, _NEVER)
    )
    developments = [
        DevelopmentMatch(sorted(each.undecided), next(iter(each.earlier), None), each.confidence)
        for each in linked
    ]

    thresholds = Thresholds(join, go_on, settings.merge_threshold, apart)
    stories = linking.link(
        comparison, rows, _story_seeds(placed, developments), scorers.same_story, thresholds
    )
    by_first_row = {each.rows[0]: each for each in developments}
    return [
        StoryMatch(
            story.earlier,
            [by_first_row[row] for row in sorted(story.undecided) if row in by_first_row],
        )
        for story in stories
    ]


def _within_reach(
    index: Index, edges: Edges, places: Sequence[Place | None], undecided: Sequence[int]
) -> tuple[Rows, Edges]:
    """The undecided items with the stories near them, and their edges by place among these."""
    strong = edges.likeness > _FAINTEST_LIKENESS
    strong &= ~index.solitary[edges.source] & ~index.solitary[edges.target]
    strong &= np.isin(edges.source, undecided)
    near = {place.story_id for row in edges.target[strong] if (place := places[row])}
    members = (row for row, place in enumerate(places) if place and place.story_id in near)
    rows = np.array(sorted({*undecided, *members}))
    usable = strong & np.isin(edges.target, rows)
    return rows, Edges(
        np.searchsorted(rows, edges.source[usable]),
        np.searchsorted(rows, edges.target[usable]),
        edges.likeness[usable],
    )


def _story_seeds(
    placed: dict[int, Place], developments: Sequence[DevelopmentMatch]
) -> list[Group[str]]:
    earlier: dict[str, Group[str]] = {}
    for row, place in placed.items():
        earlier.setdefault(place.story_id, Group([], earlier=[place.story_id])).members.append(row)
    new: list[Group[str]] = []
    for development in developments:
        if development.earlier:
            story = earlier[development.earlier.story_id]
            story.members += development.rows
            story.undecided += development.rows
        else:
            new.append(Group([*development.rows], [*development.rows]))
    return [*earlier.values(), *new]
