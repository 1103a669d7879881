"""How likely luck alone is to give a gain this large. Every test is paired and one-sided."""

import math
import statistics
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import stdtr

from signalforge_lab.tuner.measurement import same, spread_of

RESAMPLES = 20_000
_BATCH = 500


def luck_of_runs(gains: Sequence[float], resolution: float) -> float:
    """From the gains of paired runs, by two tests that share the risk.

    Student's t test proves a large gain in a few pairs. The sign test is slower, but it is not
    blinded by the one run in which the machine stalled.
    """
    return min(1.0, 2 * _luck_by_mean(gains, resolution), 2 * _luck_by_wins(gains))


def resolution_of(values: Iterable[float]) -> float:
    """The smallest step that a metric has been seen to take."""
    return min((b - a for a, b in pairwise(sorted(values)) if not same(a, b)), default=0)


def _luck_by_mean(gains: Sequence[float], resolution: float) -> float:
    # A coarse metric can give one gain several times by chance, which is not a lack of spread.
    mean, spread = statistics.fmean(gains), max(spread_of(gains), resolution)
    if spread == 0:
        return 0.0 if mean > 0 else 1.0
    return float(stdtr(len(gains) - 1, -mean / spread * math.sqrt(len(gains))))


def _luck_by_wins(gains: Sequence[float]) -> float:
    won, lost = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    return sum(math.comb(won + lost, losses) for losses in range(lost + 1)) / 2.0 ** (won + lost)


def luck_of_cases(gains: Sequence[float]) -> float:
    """A randomisation test on the gain of each case.

    Each resample swaps the two sides of a random half of the cases. Unlike a bootstrap, that
    stays truthful when only a handful of cases changed.
    """
    changed = np.array([gain for gain in gains if gain != 0])
    if changed.size and changed.min() > 0:
        return 0.5**changed.size  # Only the resample that swaps nothing is as good.
    observed = changed.sum() - 1e-9 * np.abs(changed).sum()
    random = np.random.default_rng(0)
    as_good = 0
    for _ in range(RESAMPLES // _BATCH):
        signs = random.choice((-1.0, 1.0), size=(_BATCH, len(changed)))
        as_good += int((signs @ changed >= observed).sum())
    return (as_good + 1) / (RESAMPLES + 1)


def fewest_wins(risk: float) -> int:
    """How many cases a change must win, if it loses none, for luck to be no likelier than this."""
    return math.ceil(-math.log2(risk))
