"""The keep rule. It knows nothing of files or commands, only of functions that measure."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from signalforge_lab.tuner.comparison import Comparison, Measure
from signalforge_lab.tuner.measurement import MOST_RUNS, Measurement, Standing, figure, spread_of
from signalforge_lab.tuner.significance import luck_of_cases, luck_of_runs, resolution_of
from signalforge_lab.tuner.spec import Direction

EXACT_RUNS = 3
NOISY_RUNS = 8
EXACT_PAIRS = 2
# The evidence is weighed after this many pairs. Those looks share half of the risk, and the other
# half is a reserve, since real noise is not as normal as the t test assumes.
LOOKS = (5, 8, 12, 16, 24, 40, MOST_RUNS)
_RISK_OF_A_LOOK = 0.5 / len(LOOKS)
# The least gain that the last look is nearly sure to prove, in standard deviations of one pair's
# gain. A lower bar finds more small gains, but every useless trial then takes more pairs.
PROVABLE = 0.7
# Measuring stops once the gain, with this many standard errors added, is still not provable.
_BENEFIT_OF_DOUBT = 1.5
_WINNING_SHARE = 0.75  # of the pairs. A version that wins so many is measured to the end.


def measure_baseline(measure: Measure) -> Standing:
    """A few runs if they agree to the digit; otherwise enough to know the noise."""
    standing = Standing()
    for _ in range(EXACT_RUNS):
        standing = standing.plus(measure())
    if standing.exact:
        return standing
    # The first run met cold caches, which is not the noise that trials will meet.
    warm = standing.model_copy(update={"values": standing.values[1:]})
    while len(warm.values) < NOISY_RUNS:
        warm = warm.plus(measure())
    return warm


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["proven", "promising", "failed"]
    """A promising version truly wins some cases, but too few to rule out luck."""
    reason: str
    comparison: Comparison


@dataclass(frozen=True)
class KeepRule:
    direction: Direction
    min_gain: float
    risk: float

    def is_enough(self, gain: float) -> bool:
        return gain > 0 and gain >= self.min_gain * (1 - 1e-9)

    def judge(
        self, incumbent: Standing, old: Measure, new: Measure, check_guards: Callable[[], None]
    ) -> Verdict:
        """Guards can be slow, so they run only for a challenger that survives its first run."""
        comparison = Comparison(self.direction)
        if incumbent.exact:
            first = comparison.plus(Measurement(incumbent.mean, incumbent.cases), new())
            verdict = self._weigh(first)
            if verdict.outcome != "failed":
                check_guards()
            if verdict.outcome != "proven":
                return verdict
            # The first run was chosen for being good, so it must come back to the digit.
            for _ in range(EXACT_PAIRS):
                comparison = comparison.with_fresh_pair(old, new)
            if comparison.old.repeats(first.old) and comparison.new.repeats(first.new):
                return self._weigh(comparison)
        else:
            comparison = comparison.with_fresh_pair(old, new)
            if self._is_hopeless(comparison, incumbent):
                return Verdict("failed", f"{comparison.describe()} in a fresh pair", comparison)
            check_guards()
        return self._outlast_noise(comparison, incumbent, old, new)

    def _outlast_noise(
        self, comparison: Comparison, incumbent: Standing, old: Measure, new: Measure
    ) -> Verdict:
        while comparison.pairs < LOOKS[-1] and not self._is_hopeless(comparison, incumbent):
            comparison = comparison.with_fresh_pair(old, new)
            if comparison.pairs in LOOKS and comparison.gain > 0:
                seen = [*incumbent.values, *comparison.old.values, *comparison.new.values]
                if (
                    luck_of_runs(comparison.gains, resolution_of(seen))
                    <= self.risk * _RISK_OF_A_LOOK
                ):
                    return self._weigh(comparison)
        found = comparison.describe()
        if comparison.gain > 0:
            found += self._shortfall(comparison.gain) or ", which could be luck"
        return Verdict("failed", found, comparison)

    def _is_hopeless(self, comparison: Comparison, incumbent: Standing) -> bool:
        """Giving up early saves runs, and can never cause luck to be kept."""
        gains = comparison.gains
        few = len(gains) < LOOKS[0]
        spread = incumbent.pair_noise if few else spread_of(gains)
        # The median is for the pair in which the machine stalled, which may be one of only two.
        typical = max(comparison.gain, statistics.median_high(gains))
        hope = typical + _BENEFIT_OF_DOUBT * spread / math.sqrt(len(gains))
        if hope < self.min_gain:
            return True
        is_winning = sum(gain > 0 for gain in gains) >= _WINNING_SHARE * len(gains)
        return hope <= PROVABLE * spread and not is_winning

    def _weigh(self, comparison: Comparison) -> Verdict:
        """Judge a difference that is no accident of one run: is it enough, and is it broad?"""
        found, gain = comparison.describe(), comparison.gain
        gains = list(comparison.case_gains.values())
        won, lost = sum(each > 0 for each in gains), sum(each < 0 for each in gains)
        if won or lost:
            found += f"; of {len(gains)} cases it won {won} and lost {lost}"
        if not self.is_enough(gain):
            found += self._shortfall(gain) if gain > 0 else ""
        elif gains and (luck := luck_of_cases(gains)) > self.risk:
            found += f", which could be luck (p = {luck:.2g})"
        else:
            return Verdict("proven", found, comparison)
        return Verdict("promising" if won else "failed", found, comparison)

    def _shortfall(self, gain: float) -> str:
        return "" if self.is_enough(gain) else f", below min_gain ({figure(self.min_gain)})"
