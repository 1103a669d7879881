"""Groups an edition's items with each other and with earlier stories.

Every item starts alone. In each round the surest pairs of groups are joined, so that a doubtful
item is weighed against a whole story, and not against whichever item happened to come first.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from signalforge_curator.local.comparison import Comparison, Pairs
from signalforge_curator.local.network import Matrix
from signalforge_curator.search.index import Edges, Index, Rows
from signalforge_shared.config.curator import CuratorSettings

NEIGHBOURS = 20

_FAINTEST_LIKENESS = 0.08
_SURE = 0.95  # above this, a group need not wait a round for each join

Scorer = Callable[[Pairs, Callable[[int], list[int]]], Matrix]
"""The chance that each pair is one event. Training also asks for a group's rows."""


@dataclass
class Group:
    rows: list[int]
    """Its undecided items."""
    stories: list[str] = field(default_factory=list)
    """The earlier stories in it. More than one is a merge."""
    members: list[int] = field(default_factory=list)
    """All of its items."""


@dataclass(frozen=True)
class Grouping:
    groups: list[Group]
    confidence: dict[int, float]
    """For an undecided item: the chance with which it first joined, or that it stands alone."""


def group(
    index: Index,
    edges: Edges,
    stories: Sequence[str | None],
    undecided: Sequence[int],
    score: Scorer,
    settings: CuratorSettings,
    apart: Collection[frozenset[str]] = (),
) -> Grouping:
    """`stories` has each row's story, if it has one. Pairs in `apart` are never merged."""
    strong = edges.likeness > _FAINTEST_LIKENESS
    strong &= ~index.solitary[edges.source] & ~index.solitary[edges.target]
    near = {stories[row] for row in edges.target[strong]} - {None}
    rows = np.array(sorted({*undecided, *(r for r, story in enumerate(stories) if story in near)}))
    usable = strong & np.isin(edges.source, undecided) & np.isin(edges.target, rows)
    local = Edges(
        np.searchsorted(rows, edges.source[usable]),
        np.searchsorted(rows, edges.target[usable]),
        edges.likeness[usable],
    )
    joining = _Joining(rows, stories, set(undecided), settings, apart)
    comparison = Comparison(index, rows, local)
    unsettled = np.searchsorted(rows, undecided)
    while len(unsettled):
        pairs = comparison.pairs(joining.labels, unsettled)
        if not len(pairs.first):
            break
        unsettled = joining.round(pairs, score(pairs, lambda label: joining.groups[label].members))
    return Grouping([each for each in joining.groups.values() if each.rows], joining.confidence)


class _Joining:
    def __init__(
        self,
        rows: Rows,
        stories: Sequence[str | None],
        undecided: set[int],
        settings: CuratorSettings,
        apart: Collection[frozenset[str]],
    ) -> None:
        self._rows, self._settings, self._apart = rows, settings, apart
        self.labels = np.arange(len(rows))
        self.groups: dict[int, Group] = {}
        self.confidence = dict.fromkeys(undecided, 1.0)
        label_of: dict[str, int] = {}
        for place, row in enumerate(rows.tolist()):
            story = stories[row]
            self.labels[place] = label = label_of.setdefault(story, place) if story else place
            own = self.groups.setdefault(label, Group([], [story] if story else []))
            own.members.append(row)
            own.rows += [row] * (row in undecided)

    def round(self, pairs: Pairs, chances: Matrix) -> Rows:
        """Join the groups that are each other's best, and return those that may still join."""
        candidates = zip(chances.tolist(), pairs.first.tolist(), pairs.second.tolist(), strict=True)
        asked: set[int] = set()
        gone: set[int] = set()
        for chance, first, second in sorted(candidates, reverse=True):
            if first in gone or second in gone:
                asked |= {first, second} if chance > self._settings.join_threshold else set()
                continue
            kept, other = sorted((first, second), key=lambda at: -len(self.groups[at].members))
            if not self._may_join(self.groups[kept], self.groups[other], chance):
                self._note(first, second, 1 - chance)
                continue
            if other not in asked and (kept not in asked or chance > _SURE):
                self._note(first, second, chance, joined=True)
                self._join(kept, other)
                gone.add(other)
            asked |= {first, second}
        return np.array(sorted(asked - gone) if gone else [], np.int64)

    def _may_join(self, one: Group, other: Group, chance: float) -> bool:
        if not (one.stories and other.stories):
            earlier = one.stories or other.stories
            return chance > (
                self._settings.continue_threshold if earlier else self._settings.join_threshold
            )
        separated = any({a, b} in self._apart for a in one.stories for b in other.stories)
        return chance > self._settings.merge_threshold and not separated

    def _join(self, kept: int, other: int) -> None:
        one, leaving = self.groups[kept], self.groups.pop(other)
        one.rows += leaving.rows
        one.stories += leaving.stories
        one.members += leaving.members
        self.labels[np.searchsorted(self._rows, leaving.members)] = kept

    def _note(self, first: int, second: int, chance: float, joined: bool = False) -> None:
        for own in (self.groups[first], self.groups[second]):
            if len(own.members) == 1 and own.rows:
                before = 1.0 if joined else self.confidence[own.rows[0]]
                self.confidence[own.rows[0]] = min(before, chance)
