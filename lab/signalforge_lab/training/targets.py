"""What an appraiser should say of each labelled item.

Two labellers saw the weeks: one listed events with grades, and the other rated each report alone.
Their mean is less noisy than either, and tells a report that nearly mattered from one that did not.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Self

import numpy as np

from signalforge_curator.learned.network import Matrix
from signalforge_curator.understanding.appraisal import TYPES, Kind
from signalforge_lab.training.lessons import Lesson, Rating
from signalforge_shared.domain.items import Item

UNLABELLED = -1

_GRADES = np.array([1, 2, 3])
_SCALE = np.arange(10)
_SAY_OF_THE_RATER = 0.5
_SAY_OF_THE_RATER_ON_TYPES = 0.35
# Invented news has no long tail, so it teaches types well and grades less well.
_WEIGHT_OF_AN_INVENTED_GRADE = 0.5
# The odds that an invented item matters are about six times those of a real one. Unless that is taken
# out, a model learns that their style and their subjects make news matter.
_LIFT_OF_AN_INVENTED_GRADE = math.log(6)
_OFTEN_REPORTED = 3


@dataclass(frozen=True)
class Target:
    item: Item
    kind: int
    """A place in Kind."""
    grades: list[float]
    """The chance of at least grade 1, 2 and 3."""
    types: list[float]
    """The chance of each of TYPES, or zeros for an item that reports nothing."""
    weight: float
    grade_weight: float
    lift: float
    """What is added to the log odds of its grades before they are compared with `grades`."""

    def weighed(self, factor: float) -> Self:
        return replace(self, weight=self.weight * factor, grade_weight=self.grade_weight * factor)


def of(lessons: Sequence[Lesson]) -> list[Target]:
    by_rating = _grades_by_rating(lessons)
    return [_target(item, each, by_rating) for each in lessons for item in each.items.values()]


def _target(item: Item, lesson: Lesson, by_rating: Matrix) -> Target:
    kind, event = lesson.kinds.get(item.id), lesson.reported.get(item.id)
    ratings = _ratings(item.id, lesson)
    grades = ((event.grade if event else 0) >= _GRADES).astype(float)
    types = np.array([bool(event and event.change_type == each) for each in TYPES], float)
    if ratings:
        rated = by_rating[[each.consequence for each in ratings]].mean(axis=0)
        grades += _SAY_OF_THE_RATER * (rated - grades)
        typed = np.array([fmean(r.change_type == each for r in ratings) for each in TYPES])
        types += (_SAY_OF_THE_RATER_ON_TYPES if event else 1) * (typed - types)
    # Thirty reports of one event would teach its names, and not what makes news matter.
    weight = min(1, (_OFTEN_REPORTED / len(event.reports)) ** 0.5) if event else 1
    return Target(
        item,
        list(Kind).index(kind) if kind else UNLABELLED,
        grades.tolist(),
        types.tolist(),
        weight,
        weight * (_WEIGHT_OF_AN_INVENTED_GRADE if lesson.invented else 1),
        _LIFT_OF_AN_INVENTED_GRADE if lesson.invented else 0.0,
    )


def _ratings(item_id: str, lesson: Lesson) -> list[Rating]:
    """Only one or two reports of each event were rated, and they stand for the others."""
    event = lesson.reported.get(item_id)
    rated = event.reports if event else [item_id]
    return [lesson.ratings[each] for each in rated if each in lesson.ratings]


def _grades_by_rating(lessons: Sequence[Lesson]) -> Matrix:
    """For each rating, how often the other labeller gave at least grade 1, 2 and 3."""
    reached, seen = np.zeros((len(_SCALE), len(_GRADES))), np.zeros((len(_SCALE), 1))
    for lesson in lessons:
        for item_id, rating in lesson.ratings.items():
            event = lesson.reported.get(item_id)
            reached[rating.consequence] += (event.grade if event else 0) >= _GRADES
            seen[rating.consequence] += 1
    shares = np.where(seen > 0, reached / np.maximum(seen, 1), 1)
    # The lowest ratings were mostly given to listed items, which must not make them look weighty.
    return np.minimum.accumulate(shares[::-1])[::-1]
