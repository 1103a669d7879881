"""The next of a kind, such as another launch of one rocket, is a new story.

Labelled news has too few of these to teach a network, to which they look like one event.
"""

import numpy as np

from signalforge_curator.local.network import Matrix

_SILENT_DAYS = 3
_SAME_HEADLINE = 0.7  # a rising toll is usually reworded more than this
_OTHER_NUMBERS = 0.5


def apart(chance: Matrix, features: dict[str, Matrix]) -> Matrix:
    """No chance for a headline that comes back after days of silence, with other numbers."""
    recurs = (
        (features["gap"] >= np.log1p(_SILENT_DAYS))
        & (features["highest_title"] >= _SAME_HEADLINE)
        & (features["lower_count_numbers"] > 0)
        & (features["highest_numbers"] < _OTHER_NUMBERS)
    )
    return np.where(recurs, 0, chance)
