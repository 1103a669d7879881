"""Exact search over the look-back, in memory. It is rebuilt from rows for each edition.

Word weights come from the items in it, so it knows nothing that has not arrived yet.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from signalforge_curator.understanding.appraisal import COLUMNS, Kind
from signalforge_curator.understanding.profiles import CHANNELS, SLOTS, Profile, slot_of

if TYPE_CHECKING:
    Sparse: TypeAlias = sparse.csr_array[np.float32]
Rows: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]

WORDS = CHANNELS.index("words")

_QUERIES_AT_ONCE = 128
# As if this many unrelated items were known too: among three items, a word that two share is rare.
_IMAGINED_ITEMS = 300
_NEAR_COPY = 0.8
_SURELY_A_ROUND_UP = 0.8


@dataclass(frozen=True)
class Edges:
    """Pairs of items, by their rows, with how alike they are from 0 to 1."""

    source: Rows
    target: Rows
    likeness: Floats


class Index:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.profiles = profiles
        self.days = np.array([profile.day for profile in profiles])
        self.embedded = np.array([profile.embedding is not None for profile in profiles], bool)
        self.latin = np.array([profile.latin for profile in profiles], bool)
        self.english = np.array([profile.english for profile in profiles], bool)
        self.published = np.array([profile.published for profile in profiles])
        self.appraisals = np.array([p.appraisal for p in profiles]).reshape(-1, len(COLUMNS))
        tracked = np.array([profile.tracked_number for profile in profiles], bool)
        self.solitary = tracked | (self.appraised(Kind.ROUND_UP) > _SURELY_A_ROUND_UP)
        """Such items are like others only in their form, and would chain unrelated stories."""
        self.embeddings = _stacked(profiles)
        self._rarities = [self._rarity(channel) for channel in range(len(CHANNELS))]
        # A capital may only open a sentence. A word is a name as far as it always has one.
        in_names, in_words = (self._rarities[CHANNELS.index(name)] for name in ("names", "words"))
        properness = np.exp(2 * np.minimum(in_words - in_names, 0))
        for name in ("names", "subject"):
            self._rarities[CHANNELS.index(name)] *= properness
        self._words = self.vectors(WORDS, profiles)
        self._by_word = self._words.T.tocsr()
        self._by_identifier: defaultdict[str, list[int]] = defaultdict(list)
        for row, profile in enumerate(profiles):
            for identifier in profile.identifiers:
                self._by_identifier[identifier].append(row)

    def appraised(self, column: str) -> Floats:
        """One column of every item's appraisal."""
        return self.appraisals[:, COLUMNS.index(column)]

    def vectors(self, channel: int, profiles: Sequence[Profile]) -> "Sparse":
        """A row of length 1 for each profile, in which a rare slot weighs more."""
        sets = [profile.slots[channel] for profile in profiles]
        sizes = np.array([len(slots) for slots in sets], np.int64)
        slots = np.concatenate(sets or [np.empty(0, np.int32)])
        owners = np.repeat(np.arange(len(sets)), sizes)
        weights = self._rarities[channel][slots]
        lengths = np.sqrt(np.bincount(owners, weights * weights, len(sets))).astype(np.float32)
        starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
        return sparse.csr_array(
            (weights / lengths[owners], slots, starts), shape=(len(sets), SLOTS)
        )

    def rarity(self, channel: str, token: str) -> float:
        return float(self._rarities[CHANNELS.index(channel)][slot_of(token)])

    def likeness(self, queries: Sequence[Profile]) -> Floats:
        """Of each query to each item: the mean of words and meaning, where both have a meaning."""
        by_words: Floats = (self.vectors(WORDS, queries) @ self._by_word).toarray()
        meanings = _stacked(queries)
        if not meanings.shape[1] or not self.embeddings.shape[1]:
            return by_words
        both = np.outer([query.embedding is not None for query in queries], self.embedded)
        return np.where(both, (by_words + meanings @ self.embeddings.T) / 2, by_words)

    def likeness_between(self, rows: Sequence[int], others: Sequence[int]) -> Floats:
        ours, theirs = self._words[np.array(rows)], self._words[np.array(others)]
        used = np.unique(ours.indices)
        by_words: Floats = within(ours, used) @ within(theirs, used).T
        both = np.outer(self.embedded[list(rows)], self.embedded[list(others)])
        by_meaning = self.embeddings[list(rows)] @ self.embeddings[list(others)].T
        return np.where(both, (by_words + by_meaning) / 2, by_words)

    def neighbours(self, rows: Sequence[int], count: int) -> Edges:
        """The items that are most like each of these. One that shares an identifier is fully so."""
        count = min(count, len(self.profiles) - 1)
        targets, scores = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        for start in range(0, len(rows) if count > 0 else 0, _QUERIES_AT_ONCE):
            some = rows[start : start + _QUERIES_AT_ONCE]
            likeness = self.likeness([self.profiles[row] for row in some])
            for place, row in enumerate(some):
                for identifier in self.profiles[row].identifiers:
                    likeness[place, self._by_identifier[identifier]] = 1
            likeness[np.arange(len(some)), some] = -1
            best = np.argpartition(likeness, -count, axis=1)[:, -count:]
            flooded = np.take_along_axis(likeness, best, axis=1).min(axis=1) > _NEAR_COPY
            best[flooded] = _spread_out(likeness[flooded], count)
            targets.append(best.ravel())
            scores.append(np.take_along_axis(likeness, best, axis=1).ravel())
        sources = np.repeat(np.array(rows, np.int64), max(count, 0))
        return Edges(sources, np.concatenate(targets), np.concatenate(scores))

    def _rarity(self, channel: int) -> Floats:
        sets = [profile.slots[channel] for profile in self.profiles]
        seen, counts = np.unique(
            np.concatenate(sets or [np.empty(0, np.int32)]), return_counts=True
        )
        known = len(sets) + _IMAGINED_ITEMS
        rarity = np.full(SLOTS, np.log(known), np.float32)
        rarity[seen] = np.log(known / (counts + 1)) + 0.01
        return rarity


def _spread_out(likeness: Floats, count: int) -> Rows:
    """For each row, neighbours at ever longer steps down its ranking, the item itself aside.

    In a flood, an item's nearest are all copies of one wording, which would never meet the others.
    """
    last = likeness.shape[1] - 2
    ranks = np.arange(count) + np.geomspace(1, max(last - count + 2, 1), count).astype(int) - 1
    return np.argsort(-likeness, axis=1)[:, ranks]


def _stacked(profiles: Sequence[Profile]) -> Floats:
    """Zeros for a profile that has no embedding."""
    width = next((len(each.embedding) for each in profiles if each.embedding is not None), 0)
    stacked = np.zeros((len(profiles), width), np.float32)
    for row, profile in enumerate(profiles):
        if profile.embedding is not None:
            stacked[row] = profile.embedding
    return stacked


def within(vectors: "Sparse", columns: NDArray[np.int32]) -> Floats:
    """Just these columns, dense. Slicing would set aside memory for all the million."""
    dense = np.zeros((vectors.shape[0], len(columns)), np.float32)
    owners = np.repeat(np.arange(vectors.shape[0]), np.diff(vectors.indptr))
    kept = np.isin(vectors.indices, columns)
    dense[owners[kept], np.searchsorted(columns, vectors.indices[kept])] = vectors.data[kept]
    return dense
