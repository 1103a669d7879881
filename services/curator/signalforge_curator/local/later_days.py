"""Two things about news on later days that labelled corpora cannot teach a network."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from signalforge_curator.local.network import Matrix

Features = dict[str, Matrix]

_SAME_SUBJECT = 0.2
_SILENT_DAYS = 3
_SAME_HEADLINE = 0.7  # a rising toll is usually reworded more than this
_OTHER_NUMBERS = 0.5


def corrected(probability: Callable[[Features], Matrix], features: Features) -> Matrix:
    return np.where(_recurs(features), 0, probability(_with_follow_ups(features)))


def _with_follow_ups(features: Features) -> Features:
    """A corpus has one article a publisher on each event, so a network holds a shared publisher
    against a pair. A publisher that returns to a subject on a later day is more likely following up."""
    returns = (features["gap"] > 0) & (features["highest_subject"] >= _SAME_SUBJECT)
    return features | {
        name: np.where(returns, 0, values)
        for name, values in features.items()
        if name.endswith("_publisher")
    }


def _recurs(features: Features) -> NDArray[np.bool_]:
    """A headline that comes back after days of silence, with other numbers, is the next of its kind."""
    recurs: NDArray[np.bool_] = (
        (features["gap"] >= np.log1p(_SILENT_DAYS))
        & (features["highest_title"] >= _SAME_HEADLINE)
        & (features["lower_count_numbers"] > 0)
        & (features["highest_numbers"] < _OTHER_NUMBERS)
    )
    return recurs
