"""What a measuring command reports: its number and, if it has them, the cases behind it."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

from pydantic import BaseModel

# Each case's share of the number, so the shares add up to it.
Cases = dict[str, float]

MOST_RUNS = 64


class CrashError(Exception):
    """A command failed, ran out of time, or gave no valid number."""


class BreachError(Exception):
    """A trial broke a rule, so its number does not matter."""


@dataclass(frozen=True)
class Measurement:
    value: float
    cases: Cases = field(default_factory=dict)


class Standing(BaseModel, frozen=True):
    """The recent measurements of one version of the artifacts."""

    values: list[float] = []
    cases: Cases = {}

    @property
    def exact(self) -> bool:
        return all(same(value, self.values[0]) for value in self.values)

    @property
    def mean(self) -> float:
        return self.values[0] if self.exact else statistics.fmean(self.values)

    @property
    def noise(self) -> float:
        """The standard deviation of one run."""
        return 0.0 if self.exact else spread_of(self.values)

    @property
    def pair_noise(self) -> float:
        """The usual difference between one run and the next, in which slow drift has no part."""
        if self.exact:
            return 0.0
        return math.sqrt(statistics.fmean((b - a) ** 2 for a, b in pairwise(self.values)))

    def repeats(self, earlier: Self) -> bool:
        return self.exact and same(self.mean, earlier.mean)

    def plus(self, run: Measurement) -> Self:
        """With one more run. The oldest are forgotten, since a machine's speed drifts."""
        runs = len(self.values) + 1
        cases = {
            name: self.cases.get(name, share) + (share - self.cases.get(name, share)) / runs
            for name, share in run.cases.items()
        }
        return type(self)(values=[*self.values, run.value][-MOST_RUNS:], cases=cases)


def spread_of(values: Sequence[float]) -> float:
    """The standard deviation. That of `statistics` works in fractions, and is slow."""
    return math.dist(values, [statistics.fmean(values)] * len(values)) / math.sqrt(len(values) - 1)


def same(a: float, b: float) -> bool:
    """Equal, but for the rounding that the order of a sum can cause."""
    return math.isclose(a, b, rel_tol=1e-13)


def figure(value: float) -> str:
    """A number as people read it: five significant digits, but every digit of a large one."""
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.5g}"
