"""Two versions of the artifacts, measured side by side."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from signalforge_lab.tuner.measurement import (
    BreachError,
    Cases,
    Measurement,
    Standing,
    figure,
    same,
)
from signalforge_lab.tuner.spec import Direction

Measure = Callable[[], Measurement]


def gain_of(direction: Direction, old: float, new: float) -> float:
    if same(old, new):
        return 0.0
    return new - old if direction == "max" else old - new


def gains_by_case(direction: Direction, old: Cases, new: Cases) -> Cases:
    if old.keys() != new.keys():
        raise BreachError("was measured on other cases than the incumbent")
    return {name: gain_of(direction, share, new[name]) for name, share in old.items()}


@dataclass(frozen=True)
class Comparison:
    """The runs at the same place in `old` and `new` are a pair, and were made back to back."""

    direction: Direction
    old: Standing = field(default_factory=Standing)
    new: Standing = field(default_factory=Standing)

    def plus(self, old: Measurement, new: Measurement) -> Self:
        return replace(self, old=self.old.plus(old), new=self.new.plus(new))

    def with_fresh_pair(self, old: Measure, new: Measure) -> Self:
        """The versions take turns to go first, so that drift favours neither."""
        if self.pairs % 2:
            first = new()
            return self.plus(old(), first)
        return self.plus(old(), new())

    @property
    def pairs(self) -> int:
        return len(self.new.values)

    @property
    def exact(self) -> bool:
        return self.old.exact and self.new.exact

    @cached_property
    def gains(self) -> list[float]:
        pairs = zip(self.old.values, self.new.values, strict=True)
        return [gain_of(self.direction, old, new) for old, new in pairs]

    @property
    def gain(self) -> float:
        return statistics.fmean(self.gains)

    @property
    def case_gains(self) -> Cases:
        return gains_by_case(self.direction, self.old.cases, self.new.cases)

    def value_beside(self, level: float) -> float:
        """The new version's number at a moment when the old one's is `level`.

        This takes drift out of the record. A slow hour stretches times, so it goes by ratio where
        a ratio has a meaning.
        """
        if same(level, self.old.mean):
            return self.new.mean
        if min(level, *self.old.values, *self.new.values) > 0:
            return level * self.new.mean / self.old.mean
        return level + self.new.mean - self.old.mean

    def describe(self) -> str:
        if self.gain == 0:
            return "no better"
        change = f"{'better' if self.gain > 0 else 'worse'} by {figure(abs(self.gain))}"
        if self.exact:
            return change
        share = f" ({abs(self.gain / self.old.mean):.1%})" if self.old.mean else ""
        won = sum(gain > 0 for gain in self.gains)
        return f"{change}{share}, winning {won} of {self.pairs} fresh pairs"
