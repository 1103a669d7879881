"""The keep rule, on numbers alone."""

import itertools
import random

import pytest

from signalforge_lab.benchmarks import tuner as study
from signalforge_lab.tuner.keeping import KeepRule, measure_baseline
from signalforge_lab.tuner.measurement import Measurement, Standing

FASTER = KeepRule("min", 0, 0.002)


def judge(baseline, old, new, rule=FASTER):
    return rule.judge(baseline, old, new, check_guards=lambda: None)


def giving(*values):
    runs = itertools.cycle(values)
    return lambda: Measurement(next(runs))


def test_under_drift_noise_is_seldom_kept_and_a_true_gain_nearly_always():
    assert study.runs_that_keep(study.careful, gain=0) <= 2
    assert study.runs_that_keep(study.careful, gain=0.1 / study.DRIFTING.noise) >= 90
    assert study.runs_that_keep(study.hasty, gain=0) > 50


def test_a_stall_in_the_second_pair_does_not_end_a_true_gain():
    new = giving(90, 135, *[90, 91] * 30)
    assert judge(Standing(values=[99, 101, 100]), giving(100, 101), new).outcome == "proven"


def test_only_a_close_call_gets_many_pairs():
    assert study.pairs_spent(-0.1, study.DRIFTING, 30) < 2
    assert study.pairs_spent(0.1, study.DRIFTING, 30) < 13
    assert study.runs_that_keep(study.careful, 1, study.Conditions(0.1, 0.15), runs=40) > 60


def test_a_gain_that_wins_every_pair_is_kept_however_far_the_machine_has_drifted():
    speeds = [150, 290, 120, 400, 210]
    baseline = Standing(values=[60, 140, 100, 70, 130])
    verdict = judge(baseline, giving(*speeds), giving(*(0.82 * each for each in speeds)))
    assert verdict.outcome == "proven" and "(18.0%)" in verdict.reason
    assert verdict.comparison.value_beside(100) == pytest.approx(82)


def test_a_machine_that_has_sped_up_is_no_gain():
    verdict = judge(Standing(values=[99, 101, 100]), giving(50, 51, 49), giving(51, 49, 50))
    assert verdict.outcome == "failed"


def test_a_coarse_metric_does_not_pass_for_a_steady_one():
    def kept(chance):
        def coin():
            return Measurement(chance.choice([10, 11]))

        return judge(Standing(values=[10, 11] * 4), coin, coin).outcome == "proven"

    assert sum(kept(random.Random(seed)) for seed in range(1000)) <= 2


def test_a_sure_gain_below_min_gain_is_not_kept():
    old = giving(100, 100.1, 99.9)
    verdict = judge(measure_baseline(old), old, giving(98, 98.1), KeepRule("min", 5, 0.002))
    assert verdict.outcome == "failed"


def test_an_exact_gain_that_does_not_come_back_is_not_kept():
    assert judge(Standing(values=[5] * 3), giving(5), giving(4, *[5] * 30)).outcome == "failed"
