"""How often the keep rule is fooled by noise, and how often it finds a true gain."""

import random
from collections.abc import Callable

from signalforge_lab.tuner.keeping import KeepRule, Measure, measure_baseline
from signalforge_lab.tuner.measurement import Measurement, Standing
from signalforge_lab.tuner.spec import Spec

RUNS, TRIALS = 100, 20

Rule = Callable[[Standing, Measure, Measure], tuple[bool, Standing]]
"""From the incumbent's runs and both ways to measure: whether to keep, and what stands then."""


def careful(incumbent: Standing, old: Measure, new: Measure) -> tuple[bool, Standing]:
    rule, first = KeepRule("max", 0, Spec.model_fields["risk"].default), new()
    if rule.objection(incumbent, first):
        return False, incumbent
    verdict = rule.confirm(incumbent, first, old, new)
    return verdict.keep, verdict.challenger if verdict.keep else verdict.incumbent


def hasty(incumbent: Standing, old: Measure, new: Measure) -> tuple[bool, Standing]:
    """Keep whatever beats the best single run so far."""
    run = new()
    keep = run.value > incumbent.values[-1]
    return keep, incumbent.plus(run) if keep else incumbent


def runs_that_keep(rule: Rule, gain: float) -> int:
    """With no gain, the runs that keep anything. Otherwise, those that keep the one true gain."""
    return sum(_keeps(rule, gain, random.Random(seed)) for seed in range(RUNS))


def _keeps(rule: Rule, gain: float, chance: random.Random) -> bool:
    def measure(mean: float) -> Measure:
        return lambda: Measurement(chance.gauss(mean, 1))

    standing, better = measure_baseline(measure(0)), chance.randrange(TRIALS)
    for trial in range(TRIALS):
        kept, standing = rule(standing, measure(0), measure(gain * (trial == better)))
        if trial == better if gain else kept:
            return kept
    return False


if __name__ == "__main__":
    for name, each in {"SignalForge": careful, "keep after one run": hasty}.items():
        noise, true = runs_that_keep(each, 0), runs_that_keep(each, 3)
        print(f"{name}: of {RUNS} runs, {noise} keep noise and {true} keep a gain of 3 deviations")
