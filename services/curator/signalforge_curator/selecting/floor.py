"""The floor: the least consequence that earns a place in the brief."""

from collections.abc import Sequence

# How sure the graders are varies with a watchlist's subjects and its year. So within these bounds,
# the floor settles where the last days would have had so many developments each. It follows the
# week and not the day, which leaves a quiet day short.
_LOWEST, _HIGHEST = 0.25, 0.68
_WANTED_A_DAY = 12
_MORE_IN_OTHER_LANGUAGES = 6  # grading is less sure there, so it takes more to miss nothing major

# Whoever follows a few feeds has time for most of their news, so below this the bounds fall.
_BUSY_DAY = 150  # items


def of(items: int, days: int, consequences: Sequence[float], foreign_share: float = 0) -> float:
    """From the items and the graded developments of the last few days, today among them."""
    wanted = round(days * (_WANTED_A_DAY + _MORE_IN_OTHER_LANGUAGES * foreign_share))
    best = sorted(consequences, reverse=True)[:wanted]
    for_enough = best[-1] if best else 0
    scale = min(items / days / _BUSY_DAY, 1) ** 2
    return min(max(for_enough, scale * _LOWEST), scale * _HIGHEST)
