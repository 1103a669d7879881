"""Joins groups of items, the surest pairs first.

Joining goes in rounds, so that a doubtful item is weighed against a whole group, and not against
whichever item happened to come first.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from signalforge_curator.learned.network import Matrix
from signalforge_curator.matching.comparison import NO_GROUP, Comparison, Pairs
from signalforge_curator.matching.index import Rows

Key = TypeVar("Key", bound=Hashable)

Scorer = Callable[[Pairs, Callable[[int], list[int]]], Matrix]
"""The chance that each pair belongs together. Training also asks for a group's rows."""

_SURE = 0.95  # above this, a group need not wait a round for each join


@dataclass
class Group(Generic[Key]):
    members: list[int]
    """The rows of all its items."""
    undecided: list[int] = field(default_factory=list)
    earlier: list[Key] = field(default_factory=list)
    """What it continues. More than one is a merge."""
    confidence: dict[int, float] = field(default_factory=dict)
    """For an undecided item: the chance with which it first joined, or that it stands alone."""

    def note(self, confidence: float, *, joined: bool) -> None:
        if len(self.members) == 1 and self.undecided:
            before = 1.0 if joined else self.confidence.get(self.members[0], 1.0)
            self.confidence[self.members[0]] = min(before, confidence)


@dataclass(frozen=True)
class Thresholds:
    joining: float
    continuing: float
    merging: float
    apart: Collection[frozenset[Hashable]] = ()
    """Pairs that are never merged."""

    def allow(self, one: Group[Key], other: Group[Key], chance: float) -> bool:
        if not (one.earlier and other.earlier):
            return chance > (self.continuing if one.earlier or other.earlier else self.joining)
        separated = any(frozenset((a, b)) in self.apart for a in one.earlier for b in other.earlier)
        return chance > self.merging and not separated


def link(
    comparison: Comparison,
    rows: Rows,
    groups: Sequence[Group[Key]],
    score: Scorer,
    thresholds: Thresholds,
) -> list[Group[Key]]:
    """Join these groups in place, and return those that then have undecided items.

    `rows` are the sorted rows that the comparison was made for.
    """
    joining = _Joining(rows, groups, thresholds)
    unsettled = np.array([label for label, each in joining.groups.items() if each.undecided])
    while len(unsettled):
        pairs = comparison.pairs(joining.labels, unsettled)
        if not len(pairs.first):
            break
        unsettled = joining.round(pairs, score(pairs, lambda label: joining.groups[label].members))
    return [each for each in joining.groups.values() if each.undecided]


class _Joining(Generic[Key]):
    def __init__(self, rows: Rows, groups: Sequence[Group[Key]], thresholds: Thresholds) -> None:
        self._rows, self._thresholds = rows, thresholds
        self.groups = dict(enumerate(groups))
        self.labels = np.full(len(rows), NO_GROUP)
        for label, group in self.groups.items():
            self.labels[np.searchsorted(rows, group.members)] = label

    def round(self, pairs: Pairs, chances: Matrix) -> Rows:
        """Join the groups that are each other's best, and return those that may still join."""
        candidates = zip(chances.tolist(), pairs.first.tolist(), pairs.second.tolist(), strict=True)
        asked: set[int] = set()
        gone: set[int] = set()
        for chance, first, second in sorted(candidates, reverse=True):
            if first in gone or second in gone:
                asked |= {first, second} if chance > self._thresholds.joining else set()
                continue
            kept, other = sorted((first, second), key=lambda at: -len(self.groups[at].members))
            both = (self.groups[kept], self.groups[other])
            if not self._thresholds.allow(*both, chance):
                for group in both:
                    group.note(1 - chance, joined=False)
                continue
            if other not in asked and (kept not in asked or chance > _SURE):
                for group in both:
                    group.note(chance, joined=True)
                self._join(kept, other)
                gone.add(other)
            asked |= {first, second}
        return np.array(sorted(asked - gone) if gone else [], np.int64)

    def _join(self, kept: int, other: int) -> None:
        one, leaving = self.groups[kept], self.groups.pop(other)
        one.members += leaving.members
        one.undecided += leaving.undecided
        one.earlier += leaving.earlier
        one.confidence |= leaving.confidence
        self.labels[np.searchsorted(self._rows, leaving.members)] = kept
