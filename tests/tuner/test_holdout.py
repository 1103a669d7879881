"""The holdout's verdicts, on numbers alone."""

import random
from collections import Counter

import pytest

from signalforge_lab.tuner.holdout import check_holdout
from signalforge_lab.tuner.keeping import KeepRule
from signalforge_lab.tuner.measurement import CrashError, Measurement

FASTER, HIGHER = KeepRule("min", 0, 0.002), KeepRule("max", 0, 0.002)


def giving(*values):
    """It gives these numbers and no more, so a needless run fails the test."""
    runs = iter(values)
    return lambda: Measurement(next(runs))


def right_on(numbers):
    cases = {str(number): (number in numbers) / 80 for number in range(80)}
    return lambda: Measurement(sum(cases.values()), cases)


def crashing():
    raise CrashError("`score` exited with status 1")


@pytest.mark.parametrize(
    ("after", "verdict"),
    [
        ((50, 52, 49), "confirmed"),
        ((102, 96, 101), "unclear"),
        ((103, 97, 101), "vanished"),
        ((200, 204, 199), "regressed"),
    ],
)
def test_a_noisy_holdout_tells_a_loss_from_a_gain_that_vanished(after, verdict):
    found = check_holdout(FASTER, giving(*[98, 102, 100, 100] * 4), giving(*after * 6))
    assert found.verdict == verdict


def test_noise_between_two_equal_versions_is_seldom_a_gain_or_a_regression():
    chance = random.Random(0)

    def noisy():
        return Measurement(chance.gauss(100, 5))

    verdicts = Counter(check_holdout(FASTER, noisy, noisy).verdict for _ in range(200))
    assert verdicts["confirmed"] <= 10 and verdicts["regressed"] <= 10, verdicts


def test_an_exact_holdout_is_settled_in_three_pairs():
    assert check_holdout(FASTER, giving(9, 9, 9), giving(8, 8, 8)).verdict == "confirmed"


@pytest.mark.parametrize(
    ("won", "lost", "verdict"),
    [(5, 6, "vanished"), (0, 5, "regressed"), (6, 5, "unclear"), (5, 0, "confirmed")],
)
def test_a_loss_must_hold_across_the_cases_as_a_gain_must(won, lost, verdict):
    found = check_holdout(HIGHER, right_on(range(40)), right_on(range(lost, 40 + won)))
    assert found.verdict == verdict


def test_a_crash_is_a_regression_only_if_the_old_version_runs():
    assert check_holdout(FASTER, giving(9), crashing).verdict == "regressed"
    assert check_holdout(FASTER, crashing, crashing).verdict == "failed"
