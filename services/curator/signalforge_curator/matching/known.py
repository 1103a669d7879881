"""The items of the look-back, and the place of each that has one."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from signalforge_curator.matching.index import Index
from signalforge_curator.matching.matches import Place
from signalforge_curator.understanding.profiles import Profile
from signalforge_shared.domain.ledger import Candidate

# A story is offered if it is at least this alike, and at least this share as alike as the best.
_FAINTEST_CANDIDATE = 0.18
_SHARE_OF_BEST = 0.6
_MOST_COMPARED = 300  # of a story's items, the latest


class Known:
    def __init__(self, index: Index, places: Sequence[Place | None]) -> None:
        """There is a place for each row of the index. An item's versions come oldest first."""
        self.index = index
        self.places = list(places)
        self.row_of: dict[str, int] = {}
        """The row of each item's latest version."""
        self.rows_of: defaultdict[str, list[int]] = defaultdict(list)
        """The rows of each story."""
        self._row_before: dict[str, int] = {}
        for row, (profile, place) in enumerate(zip(index.profiles, places, strict=True)):
            if profile.item_id in self.row_of:
                self._row_before[profile.item_id] = self.row_of[profile.item_id]
            self.row_of[profile.item_id] = row
            if place:
                self.rows_of[place.story_id].append(row)

    def profile(self, item_id: str) -> Profile:
        return self.index.profiles[self.row_of[item_id]]

    def earlier_version(self, item_id: str) -> int | None:
        return self._row_before.get(item_id)

    def place_of(self, item_id: str) -> Place | None:
        """An edit that is not decided yet is where its earlier version is."""
        rows = (self.row_of.get(item_id), self.earlier_version(item_id))
        return next((self.places[r] for r in rows if r is not None and self.places[r]), None)

    def story_of(self, item_id: str) -> str | None:
        return place.story_id if (place := self.place_of(item_id)) else None

    def reports_in(self, story_id: str) -> list[int]:
        rows = self.rows_of.get(story_id, [])
        return [row for row in rows if (place := self.places[row]) and place.reports]

    def reports_of(self, story_id: str, development_id: str) -> list[int]:
        wanted = Place(story_id, development_id)
        return [row for row in self.rows_of.get(story_id, []) if self.places[row] == wanted]

    def put(self, item_id: str, place: Place) -> None:
        if (row := self.row_of.get(item_id)) is not None:
            self.places[row] = place
            self.rows_of[place.story_id].append(row)

    def merge(self, story_id: str, survivor: str) -> None:
        for row in self.rows_of.pop(story_id, []):
            if place := self.places[row]:
                self.places[row] = dataclasses.replace(place, story_id=survivor)
                self.rows_of[survivor].append(row)

    def nearest(self, rows: Sequence[int], others: Sequence[int]) -> list[Profile | None]:
        """For each row, the one of the others that is most like it."""
        others = sorted(others)[-_MOST_COMPARED:]
        if len(others) < 2 or not rows:
            return [self.index.profiles[others[0]] if others else None] * len(rows)
        best = self.index.likeness_between(rows, others).argmax(axis=1)
        return [self.index.profiles[others[at]] for at in best]

    def candidates(self, queries: Sequence[Profile], limit: int) -> list[list[Candidate]]:
        """The stories that are most like each query, among those that exist now."""
        stories = [place.story_id if place else None for place in self.places]
        found = []
        for scores in self.index.likeness(queries):
            rows = np.flatnonzero(scores >= _FAINTEST_CANDIDATE)
            found.append(ranked(((stories[row], float(scores[row])) for row in rows), limit))
        return found


def ranked(likenesses: Iterable[tuple[str | None, float]], limit: int) -> list[Candidate]:
    """A story is as alike as the most alike of its items."""
    best: dict[str, float] = {}
    for story, score in sorted(likenesses, key=lambda pair: -pair[1]):
        floor = max(_FAINTEST_CANDIDATE, _SHARE_OF_BEST * next(iter(best.values()), 0))
        if len(best) == limit or score < floor:
            break
        if story:
            best.setdefault(story, score)
    return [
        Candidate(story_id=story, score=round(min(score, 1), 3)) for story, score in best.items()
    ]
