"""An appraisal: what one item's own words suggest, before it is compared with any other."""

from enum import StrEnum

import numpy as np
from scipy.special import expit, softmax

from signalforge_curator.understanding.encoder import Vector
from signalforge_shared.domain.ledger import ChangeType


class Kind(StrEnum):
    REPORT = "report"
    TRIVIA = "trivia"
    """A report too, but of gossip, a sports result or a press release."""
    COMMENT = "comment"
    REVIEW = "review"
    DEAL = "deal"
    GUIDE = "guide"
    """A how-to, a puzzle, a reference or a product's own page."""
    ROUND_UP = "round_up"


GRADES = ("event", "notable", "major")
"""The item reports a development of at least grade 1, 2 and 3."""
TYPES = tuple(each for each in ChangeType if each != ChangeType.NO_MATERIAL_CHANGE)

COLUMNS: tuple[str, ...] = (*Kind, *GRADES, *TYPES)
"""An appraisal is a vector with a chance for each of these."""
KIND_COLUMNS = slice(0, len(Kind))
GRADE_COLUMNS = slice(KIND_COLUMNS.stop, KIND_COLUMNS.stop + len(GRADES))
TYPE_COLUMNS = slice(GRADE_COLUMNS.stop, len(COLUMNS))

NEWS = (Kind.REPORT, Kind.TRIVIA)
"""The kinds that tell of something that happened."""

_NO_NEWS = (Kind.DEAL, Kind.GUIDE, Kind.ROUND_UP)
_SURELY_NO_NEWS = 0.6
_LIKELY_A_REPORT = 0.35  # taking a report for comment loses news, and the reverse only ranks low


def from_logits(logits: Vector) -> Vector:
    """An item is of one kind and one type, while each grade is a question of its own."""
    parts = (
        softmax(logits[KIND_COLUMNS]),
        expit(logits[GRADE_COLUMNS]),
        softmax(logits[TYPE_COLUMNS]),
    )
    return np.concatenate(parts).astype(np.float32)


UNKNOWN = from_logits(np.zeros(len(COLUMNS), np.float32))
"""For a profile that no model has read yet."""


def chance(appraisal: Vector, column: str) -> float:
    return float(appraisal[COLUMNS.index(column)])


def kind_of(appraisal: Vector) -> Kind:
    return list(Kind)[int(appraisal[KIND_COLUMNS].argmax())]


def generous_kind_of(appraisal: Vector) -> Kind:
    """A kind that holds no news must be more than the likeliest, since it keeps a story out."""
    is_no_news = sum(chance(appraisal, each) for each in _NO_NEWS) >= _SURELY_NO_NEWS
    possible = [each for each in Kind if is_no_news or each not in _NO_NEWS]
    return max(possible, key=lambda each: chance(appraisal, each))


def is_likely_a_report(appraisal: Vector) -> bool:
    """Whether the item tells of something that happened, however small."""
    return chance(appraisal, Kind.REPORT) + chance(appraisal, Kind.TRIVIA) >= _LIKELY_A_REPORT


def type_of(appraisal: Vector) -> ChangeType:
    return TYPES[int(appraisal[TYPE_COLUMNS].argmax())]
