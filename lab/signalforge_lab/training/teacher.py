"""Notes, for each pair of groups that comes up in matching, what the labels say of it."""

import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from signalforge_curator.learned.network import Matrix
from signalforge_curator.matching.comparison import Pairs
from signalforge_curator.matching.linking import Scorer
from signalforge_lab.training.lessons import Lesson
from signalforge_lab.training.rehearsal import Day

FOLDS = 5

_SLIPS = 0.02  # of alike pairs, on which the teacher errs so that mixed groups come up too
_ALIKE = 0.35
_UNRELATED = 0.42  # unlabelled items that are less alike than this are taken to differ
_PLAINLY_APART = 0.25
_SHARE_OF_THE_PLAIN = 0.15


def fold_of(story: str) -> int:
    return zlib.crc32(story.encode()) % FOLDS


@dataclass(frozen=True)
class Examples:
    inputs: list[str]
    features: Matrix
    truth: Matrix
    weights: Matrix
    folds: Matrix
    """For each example and fold, whether one of its items is in a story of that fold."""


class Teacher:
    def __init__(self, lesson: Lesson, labels: Mapping[str, Hashable]) -> None:
        """Items with equal labels belong together."""
        self._lesson, self._labels = lesson, labels
        self._random = np.random.default_rng(0)
        self._inputs: list[str] = []
        self._met: set[tuple[frozenset[str], ...]] = set()
        self._rows: list[tuple[Matrix, float, float, list[bool]]] = []

    def scorer(self, day: Day, student: Scorer | None) -> Scorer:
        """The student decides if there is one, and otherwise the labels do."""

        def score(pairs: Pairs, rows_of: Callable[[int], list[int]]) -> Matrix:
            self._inputs = sorted(pairs.features)
            features = np.column_stack([pairs.features[name] for name in self._inputs])
            truth, likeness = np.zeros(len(features)), pairs.features["likeness"]
            for place, ends in enumerate(zip(pairs.first, pairs.second, strict=True)):
                one, other = (
                    frozenset(day.index.profiles[r].item_id for r in rows_of(e)) for e in ends
                )
                truth[place] = self._note(one, other, features[place], likeness[place])
            if student:
                return student(pairs, rows_of)
            slips = self._random.random(len(truth)) < _SLIPS * (likeness > _ALIKE)
            order = np.clip(likeness + self._random.normal(0, 0.05, len(truth)), 0, 1)
            return np.where((truth > 0.5) ^ slips, 0.7 + 0.24 * order, 0)

        return score

    def examples(self) -> Examples | None:
        if not self._rows:
            return None
        features, truth, weights, folds = map(np.array, zip(*self._rows, strict=True))
        return Examples(self._inputs, features, truth, weights, folds)

    def _note(
        self, one: frozenset[str], other: frozenset[str], features: Matrix, likeness: float
    ) -> float:
        """Return the share of its pairs of items that belong together."""
        lesson = self._lesson
        if lesson.within_day and len({lesson.items[i].seen_at for i in one | other}) > 1:
            return 0
        ours, theirs = (Counter(map(self._labels.get, items)) for items in (one, other))
        labels = [label for label in ours | theirs if label]
        same = sum(ours[label] * theirs[label] for label in labels) / (len(one) * len(other))
        if (one, other) in self._met or not (labels or likeness < _UNRELATED):
            return same
        self._met.add((one, other))
        # Nearly all pairs are plainly apart, and a weighed sample of those teaches as much.
        share = _SHARE_OF_THE_PLAIN if not same and likeness < _PLAINLY_APART else 1
        if self._random.random() < share:
            folds = {fold_of(lesson.stories[i]) for i in one | other if i in lesson.stories}
            weight = min(len(one), len(other)) ** 0.5 / share
            self._rows.append((features.copy(), same, weight, [f in folds for f in range(FOLDS)]))
        return same
