"""The last check: does a gain carry over to data that no proposer has seen?"""

from typing import Literal

from pydantic import BaseModel

from signalforge_lab.tuner.comparison import Comparison, Measure
from signalforge_lab.tuner.keeping import KeepRule
from signalforge_lab.tuner.measurement import BreachError, CrashError, figure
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


def check_holdout(rule: KeepRule, old: Measure, new: Measure, *, exact: bool) -> Holdout:
    comparison = Comparison(rule.direction)
    try:
        for pairs in (1,) if exact else NOISY_LOOKS:
            while comparison.pairs < pairs:
                comparison = comparison.with_fresh_pair(old, new)
            if (luck := _luck_of_difference(comparison)) <= RISK:
                break
        case_gains = list(comparison.case_gains.values())
    except (CrashError, BreachError) as error:
        return Holdout(verdict="failed", message=f"The holdout could not be checked: {error}.")

    before, after = comparison.old.mean, comparison.new.mean
    change = f"{figure(before)} → {figure(after)}"
    verdict: Finding
    if comparison.gain < 0 and luck <= RISK:
        verdict, message = "regressed", f"The holdout got worse: {change}."
    elif not rule.is_enough(comparison.gain):
        verdict, message = "vanished", f"The gain vanished on the holdout: {change}."
    elif (luck := max(luck, luck_of_cases(case_gains) if case_gains else 0)) > RISK:
        verdict = "unclear"
        message = f"The gain on the holdout, {change}, could be luck (p = {luck:.2g})."
    else:
        verdict, message = "confirmed", f"The gain held on the holdout: {change}."
    return Holdout(verdict=verdict, message=message, baseline=before, best=after)


def _luck_of_difference(comparison: Comparison) -> float:
    """How likely the noise of runs is to give this gain, or this loss."""
    if comparison.exact:
        return 0
    sign = -1 if comparison.gain < 0 else 1
    resolution = resolution_of([*comparison.old.values, *comparison.new.values])
    luck = luck_of_runs([sign * gain for gain in comparison.gains], resolution)
    return min(1, luck * len(NOISY_LOOKS))
