"""The last check: does a gain carry over to data that no proposer has seen?"""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from signalforge_lab.tuner.comparison import Comparison, Measure
from signalforge_lab.tuner.keeping import EXACT_RUNS, KeepRule
from signalforge_lab.tuner.measurement import BreachError, CrashError, Measurement, figure
from signalforge_lab.tuner.significance import luck_of_cases, luck_of_runs, resolution_of

# A noisy holdout gets the further pairs only if the first ones leave the question open.
NOISY_LOOKS = (6, 16)
# One question is asked once, so the usual level serves.
RISK = 0.05

Finding = Literal["confirmed", "unclear", "vanished", "regressed", "failed"]


class Holdout(BaseModel, frozen=True):
    verdict: Finding
    message: str
    baseline: float | None = None
    best: float | None = None


class _NewVersionError(Exception):
    """The new version crashed. The old one goes first, so the holdout itself is known to work."""


def check_holdout(rule: KeepRule, old: Measure, new: Measure) -> Holdout:
    try:
        comparison = _compare(rule, old, new)
        luck = max(_luck_from_noise(comparison), _luck_from_cases(comparison))
    except _NewVersionError as error:
        message = f"The change breaks the holdout, which works without it: {error}."
        return Holdout(verdict="regressed", message=message)
    except (CrashError, BreachError) as error:
        return Holdout(verdict="failed", message=f"The holdout could not be checked: {error}.")

    before, after = comparison.old.mean, comparison.new.mean
    change = f"{figure(before)} → {figure(after)}"
    verdict: Finding
    if comparison.gain < 0 and luck <= RISK:
        verdict, message = "regressed", f"The holdout got worse: {change}."
    elif not rule.is_enough(comparison.gain):
        verdict, message = "vanished", f"The gain vanished on the holdout: {change}."
    elif luck > RISK:
        verdict = "unclear"
        message = f"The gain on the holdout, {change}, could be luck (p = {luck:.2g})."
    else:
        verdict, message = "confirmed", f"The gain held on the holdout: {change}."
    return Holdout(verdict=verdict, message=message, baseline=before, best=after)


def _compare(rule: KeepRule, old: Measure, new: Measure) -> Comparison:
    """The holdout is another command than `measure`, so only its own runs show if it is exact."""

    def measure_new() -> Measurement:
        try:
            return new()
        except CrashError as crash:
            raise _NewVersionError(str(crash)) from crash

    comparison = Comparison(rule.direction)
    while comparison.pairs < NOISY_LOOKS[-1]:
        comparison = comparison.with_fresh_pair(old, measure_new)
        if comparison.pairs == EXACT_RUNS and comparison.exact:
            break
        if comparison.pairs in NOISY_LOOKS and _luck_from_noise(comparison) <= RISK:
            break
    return comparison


def _luck_from_noise(comparison: Comparison) -> float:
    """How likely the noise of runs is to give this gain, or this loss."""
    if comparison.exact:
        return 0
    resolution = resolution_of([*comparison.old.values, *comparison.new.values])
    luck = luck_of_runs(_as_gains(comparison, comparison.gains), resolution)
    return min(1, luck * len(NOISY_LOOKS))


def _luck_from_cases(comparison: Comparison) -> float:
    """How likely the choice of cases is to give this gain, or this loss."""
    changes = comparison.case_gains.values()
    return luck_of_cases(_as_gains(comparison, changes)) if changes else 0


def _as_gains(comparison: Comparison, changes: Iterable[float]) -> list[float]:
    """The tests are one-sided, so a loss is tested as the old version's gain."""
    return [-change if comparison.gain < 0 else change for change in changes]
