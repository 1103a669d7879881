"""What a measuring command reports: its number and, if it has them, the cases behind it."""

import math
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Self

from pydantic import BaseModel

# Each case's share of the number, so the shares add up to it.
Cases = dict[str, float]

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_REMEMBERED_RUNS = 24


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
        return 0.0 if self.exact else statistics.stdev(self.values)

    def plus(self, run: Measurement) -> Self:
        """With one more run. The oldest are forgotten, since a machine's speed drifts."""
        runs = len(self.values) + 1
        cases = {
            name: self.cases.get(name, share) + (share - self.cases.get(name, share)) / runs
            for name, share in run.cases.items()
        }
        return type(self)(values=[*self.values, run.value][-_REMEMBERED_RUNS:], cases=cases)


def same(a: float, b: float) -> bool:
    """Equal, but for the rounding that the order of a sum can cause."""
    return math.isclose(a, b, rel_tol=1e-13)


def figure(value: float) -> str:
    """A number as people read it: five significant digits, but every digit of a large one."""
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.5g}"


def read_measurement(last_line: str, cases_text: str) -> Measurement:
    if not last_line:
        raise CrashError("printed nothing, and its last line must be the number")
    if (value := read_number(last_line)) is None:
        raise CrashError(f"ended with {last_line[:80]!r}, which is not one finite number")
    cases = _read_cases(cases_text)
    last_digit = 10.0 ** int(Decimal(last_line).as_tuple().exponent)
    total = sum(cases.values())
    if cases and not math.isclose(total, value, rel_tol=1e-4, abs_tol=last_digit):
        raise CrashError(f"printed {last_line}, but the mean of its cases is {figure(total)}")
    return Measurement(value, cases)


def read_number(text: str) -> float | None:
    # The bound keeps squares and sums finite.
    return float(text) if _NUMBER.fullmatch(text) and abs(float(text)) < 1e150 else None


def _read_cases(text: str) -> Cases:
    """Lines of `NAME VALUE`. Lines that share a name stand or fall together."""
    lines = [line for line in text.split("\n") if line.strip()]
    cases: Cases = defaultdict(float)
    for position, line in enumerate(lines, 1):
        *name, last = line.rsplit(maxsplit=1)
        if (value := read_number(last)) is None:
            raise CrashError(f"wrote the case {line[:80]!r}, which does not end in a number")
        cases[name[0] if name else f"#{position}"] += value / len(lines)
    return dict(cases)
