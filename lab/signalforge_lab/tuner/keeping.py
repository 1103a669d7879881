"""The keep rule. It knows nothing of files or commands, only of functions that measure."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from signalforge_lab.tuner.measurement import BreachError, Measurement, Standing, figure, same
from signalforge_lab.tuner.significance import luck_of_cases, luck_of_runs
from signalforge_lab.tuner.spec import Direction

Measure = Callable[[], Measurement]

EXACT_RUNS = 3
NOISY_RUNS = 8
EXACT_PAIRS = 2
# The evidence is weighed after this many pairs, and the risk is shared among those looks.
LOOKS = (5, 8, 12, 16)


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


def pairs(old: Measure, new: Measure) -> Iterator[tuple[Measurement, Measurement]]:
    """Fresh runs of both versions, which take turns to go first so that drift favours neither."""
    for turn in count():
        if turn % 2:
            first = new()
            yield old(), first
        else:
            yield old(), new()


@dataclass(frozen=True)
class Verdict:
    keep: bool
    reason: str
    incumbent: Standing
    challenger: Standing


@dataclass(frozen=True)
class KeepRule:
    direction: Direction
    min_gain: float
    risk: float

    def gain(self, old: float, new: float) -> float:
        if same(old, new):
            return 0.0
        return new - old if self.direction == "max" else old - new

    def case_gains(self, old: Standing, new: Standing) -> list[float]:
        if old.cases.keys() != new.cases.keys():
            raise BreachError("was measured on other cases than the incumbent")
        return [self.gain(share, new.cases[name]) for name, share in old.cases.items()]

    def is_enough(self, gain: float) -> bool:
        return gain > 0 and gain >= self.min_gain * (1 - 1e-9)

    def objection(self, incumbent: Standing, first: Measurement) -> str | None:
        """Why a challenger's first run does not earn it any more, if it does not."""
        gain = self.gain(incumbent.mean, first.value)
        if gain <= 0:
            return "no better" if gain == 0 else f"worse by {figure(-gain)}"
        if incumbent.exact:
            return self._too_small(gain) or self._lucky_cases(incumbent, Standing().plus(first))
        if gain < incumbent.noise / 2:
            return f"a gain of {figure(gain)} is within the noise of {figure(incumbent.noise)}"
        return self._too_small(gain) if gain + 2 * incumbent.noise < self.min_gain else None

    def confirm(
        self, incumbent: Standing, first: Measurement, old: Measure, new: Measure
    ) -> Verdict:
        """Decide by fresh pairs. The first run was chosen for being good, so it is not counted."""
        challenger, gains = Standing(), []
        runs = pairs(old, new)
        while True:
            old_run, new_run = next(runs)
            incumbent, challenger = incumbent.plus(old_run), challenger.plus(new_run)
            gains.append(self.gain(old_run.value, new_run.value))
            noise = max(incumbent.noise, challenger.plus(first).noise)
            if decision := self._decide(gains, noise, incumbent, challenger):
                return Verdict(*decision, incumbent, challenger)

    def _decide(
        self, gains: list[float], noise: float, incumbent: Standing, challenger: Standing
    ) -> tuple[bool, str] | None:
        """Keep or not, and why; or None while it takes more pairs to tell."""
        done, gain = len(gains), statistics.fmean(gains)
        if noise == 0:
            return (True, f"better by {figure(gain)}") if done == EXACT_PAIRS else None
        found = f"{figure(gain)} over {done} fresh pairs, with noise of {figure(incumbent.noise)}"
        if done >= 2 and gain <= 0:
            return False, f"the gain did not come back in {done} fresh pairs"
        if done not in LOOKS:
            return None
        if gain > incumbent.noise and luck_of_runs(gains, noise) <= self.risk / len(LOOKS):
            objection = self._too_small(gain) or self._lucky_cases(incumbent, challenger)
            return not objection, objection or f"better by {found}"
        if done == LOOKS[-1] or gain < incumbent.noise / 2:
            return False, f"the gain could be luck: {found}"
        return None

    def _too_small(self, gain: float) -> str | None:
        if self.is_enough(gain):
            return None
        return f"a gain of {figure(gain)} is below min_gain ({figure(self.min_gain)})"

    def _lucky_cases(self, old: Standing, new: Standing) -> str | None:
        gains = self.case_gains(old, new)
        if not gains or (luck := luck_of_cases(gains)) <= self.risk:
            return None
        better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
        return (
            f"the gain could be luck: of {len(gains)} cases, {better} better and {worse} worse "
            f"(p = {luck:.2g})"
        )
