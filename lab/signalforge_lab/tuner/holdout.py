"""The last check: does the winner's gain carry over to data that no proposer has seen?"""

from itertools import islice
from typing import Literal

from pydantic import BaseModel

from signalforge_lab.tuner.keeping import KeepRule, Measure, pairs
from signalforge_lab.tuner.measurement import BreachError, CrashError, Standing, figure
from signalforge_lab.tuner.significance import luck_of_cases, luck_of_runs

NOISY_PAIRS = 6
# One question is asked once, so the usual level serves.
RISK = 0.05


class Holdout(BaseModel, frozen=True):
    verdict: Literal["confirmed", "unclear", "vanished", "failed"]
    message: str
    baseline: float | None = None
    best: float | None = None


def check_holdout(rule: KeepRule, old: Measure, new: Measure, *, exact: bool) -> Holdout:
    before, after, gains = Standing(), Standing(), []
    try:
        for old_run, new_run in islice(pairs(old, new), 1 if exact else NOISY_PAIRS):
            before, after = before.plus(old_run), after.plus(new_run)
            gains.append(rule.gain(old_run.value, new_run.value))
        case_gains = rule.case_gains(before, after)
    except (CrashError, BreachError) as error:
        return Holdout(verdict="failed", message=f"The holdout could not be checked: {error}")

    luck = max(
        0 if exact else luck_of_runs(gains, max(before.noise, after.noise)),
        luck_of_cases(case_gains) if case_gains else 0,
    )
    change = f"{figure(before.mean)} → {figure(after.mean)}"
    verdict: Literal["confirmed", "unclear", "vanished"]
    if not rule.is_enough(rule.gain(before.mean, after.mean)):
        verdict, message = "vanished", f"The gain vanished on the holdout: {change}."
    elif luck > RISK:
        verdict = "unclear"
        message = f"The gain on the holdout, {change}, could be luck (p = {luck:.2g})."
    else:
        verdict, message = "confirmed", f"The gain held on the holdout: {change}."
    return Holdout(verdict=verdict, message=message, baseline=before.mean, best=after.mean)
