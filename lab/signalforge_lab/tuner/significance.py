"""How likely luck alone is to give a gain this large. Every test is paired and one-sided."""

import math
import statistics
from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr

RESAMPLES = 20_000
_BATCH = 500


def luck_of_runs(gains: Sequence[float], noise: float) -> float:
    """Student's t test on the gains of paired runs.

    A coarse metric can give the same gain several times by chance, which would pass for no spread
    at all. So the spread is never taken to be less than the `noise` of a single run.
    """
    mean, spread = statistics.fmean(gains), max(statistics.stdev(gains), noise)
    if spread == 0:
        return 0.0 if mean > 0 else 1.0
    return float(stdtr(len(gains) - 1, -mean / spread * math.sqrt(len(gains))))


def luck_of_cases(gains: Sequence[float]) -> float:
    """A randomisation test on the gain of each case.

    Each resample swaps the two sides of a random half of the cases. Unlike a bootstrap, that
    stays truthful when only a handful of cases changed.
    """
    changed = np.array([gain for gain in gains if gain != 0])
    observed = changed.sum() - 1e-9 * np.abs(changed).sum()
    random = np.random.default_rng(0)
    as_good = 0
    for _ in range(RESAMPLES // _BATCH):
        signs = random.choice((-1.0, 1.0), size=(_BATCH, len(changed)))
        as_good += int((signs @ changed >= observed).sum())
    return (as_good + 1) / (RESAMPLES + 1)
