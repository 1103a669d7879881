"""How often the keep rule is fooled by noise and drift, and how often it finds a true gain.

python -m signalforge_lab.benchmarks.tuner [RUNS]
"""

import math
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from signalforge_lab import tables
from signalforge_lab.tuner.comparison import Measure
from signalforge_lab.tuner.keeping import KeepRule, measure_baseline
from signalforge_lab.tuner.measurement import Measurement, Standing
from signalforge_lab.tuner.spec import Spec

RUNS, TRIALS = 1000, 20
TRUE_GAIN = 0.10

_RUNS_WHILE_PROPOSING = 20  # The machine goes on drifting between two trials.
_DRIFT_MEMORY = 200  # runs
_STALL = 1.5  # times as long

Rule = Callable[[Standing, Measure, Measure], bool]
"""Whether to keep, from the baseline's runs and the ways to measure both versions."""


@dataclass(frozen=True)
class Conditions:
    noise: float
    """The standard deviation from one run to the next, as a share of the time."""
    drift: float = 0
    """The standard deviation of the machine's slowly wandering speed."""
    stalls: float = 0
    """The share of runs in which it stalls."""


DRIFTING = Conditions(0.03, 0.15)
CONDITIONS = {
    "3% noise": Conditions(0.03),
    "3% noise, 15% drift": DRIFTING,
    "5% noise, 15% drift": Conditions(0.05, 0.15),
    "3% noise, 15% drift, 1 run in 20 stalls": Conditions(0.03, 0.15, 0.05),
    "10% noise, 15% drift": Conditions(0.10, 0.15),
}


class Machine:
    """Times a program whose true cost is known."""

    def __init__(self, conditions: Conditions, seed: int) -> None:
        self._conditions, self._chance = conditions, random.Random(seed)
        self._slowness = 0.0
        self.runs = 0

    def wait(self, runs: int) -> None:
        kept = math.exp(-runs / _DRIFT_MEMORY)
        step = self._conditions.drift * math.sqrt(1 - kept**2)
        self._slowness = self._chance.gauss(self._slowness * kept, step)

    def time(self, cost: float) -> Measurement:
        self.runs += 1
        self.wait(1)
        stall = _STALL if self._chance.random() < self._conditions.stalls else 1
        slowness = self._chance.gauss(self._slowness, self._conditions.noise)
        return Measurement(cost * stall * math.exp(slowness))


def careful(baseline: Standing, old: Measure, new: Measure) -> bool:
    rule = KeepRule("min", 0, Spec.model_fields["risk"].default)
    return rule.judge(baseline, old, new, check_guards=lambda: None).outcome == "proven"


def hasty(baseline: Standing, old: Measure, new: Measure) -> bool:
    """Keep whatever beats the best single run so far."""
    return new().value < min(baseline.values)


def runs_that_keep(
    rule: Rule, gain: float, conditions: Conditions = DRIFTING, runs: int = 100
) -> float:
    """In 100 runs: with no gain, those that keep anything; else those that keep the true gain.

    `gain` is in standard deviations of the noise.
    """
    share = gain * conditions.noise
    return 100 * sum(_keeps(rule, Machine(conditions, seed), share) for seed in range(runs)) / runs


def _keeps(rule: Rule, machine: Machine, gain: float) -> bool:
    old, new = partial(machine.time, 1), partial(machine.time, 1 - gain)
    baseline = measure_baseline(old)
    if gain:
        machine.wait(_RUNS_WHILE_PROPOSING * TRIALS // 2)
        return rule(baseline, old, new)
    for _ in range(TRIALS):
        machine.wait(_RUNS_WHILE_PROPOSING)
        if rule(baseline, old, new):
            return True
    return False


def pairs_spent(gain: float, conditions: Conditions, trials: int) -> float:
    """The mean number of pairs in which the keep rule decides on this share of the time saved."""
    runs = 0
    for seed in range(trials):
        machine = Machine(conditions, seed)
        old, new = partial(machine.time, 1), partial(machine.time, 1 - gain)
        baseline, before = measure_baseline(old), machine.runs
        careful(baseline, old, new)
        runs += machine.runs - before
    return runs / 2 / trials


def main(runs: int = RUNS) -> None:
    rows = [
        [name]
        + [
            f"{runs_that_keep(rule, gain, conditions, runs):.1f}"
            for rule in (careful, hasty)
            for gain in (0, TRUE_GAIN / conditions.noise)
        ]
        for name, conditions in CONDITIONS.items()
    ]
    print(f"In 100 runs of {TRIALS} trials, as the mean of {runs} seeded runs:")
    heads = ["Keep noise", f"Keep a {TRUE_GAIN:.0%} gain"]
    print(tables.table(["Machine", *heads, *(f"Hasty: {head}" for head in heads)], rows))
    changes = {"A loss": -TRUE_GAIN, "No change": 0.0, "A gain": TRUE_GAIN}
    costs = [
        [name, *(f"{pairs_spent(gain, conditions, runs):.1f}" for gain in changes.values())]
        for name, conditions in CONDITIONS.items()
    ]
    print(f"Pairs of runs that a trial takes, where a loss or gain is of {TRUE_GAIN:.0%}:")
    print(tables.table(["Machine", *changes], costs))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else RUNS)
