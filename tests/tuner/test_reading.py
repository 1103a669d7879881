"""Reading a named metric from what real tools print."""

import pytest

from signalforge_lab.tuner.measurement import CrashError
from signalforge_lab.tuner.reading import read_measurement, read_metric


@pytest.mark.parametrize(
    ("name", "printed", "value"),
    [
        ("accuracy", "accuracy: 0.5\nAccuracy: 0.93.\nval_accuracy: 0.1\ndone", 0.93),
        ("accuracy", "epoch 3 accuracy=93% loss=0.2", 93),
        ("loss", "{'epoch': 3, 'loss': -2.5e-3}", -0.0025),
        ("f1", '[INFO] start\n{"f1": 0.5, "by_class": {"f1": 0.1}}\nbye', 0.5),
        ("results.0.mean", '{\n "results": [\n  {"mean": 1.5}, {"mean": 9}\n ]\n}', 1.5),
        ("p95", '{"p95": "12 ms"}', 12),
        ("latency", "latency: 1,234 ms", 1234),
        ("latency", "latency (ms): 1,234.5, over 3 runs", 1234.5),
        ("ms", "took 1,234 ms", 1234),
        ("passed", "517 passed in 2.1s", 517),
        ("Requests/sec", "Requests/sec:  748.59", 748.59),
        ("mrr", "| mrr | 0.41 |", 0.41),
        ("accuracy", "epoch 3 accuracy 0.93", 0.93),
        ("accuracy", "epoch 3 accuracy 0.93 f1 2e-1 loss=0.2", 0.93),
        ("accuracy", "12:00:01 accuracy 0.93 on test", 0.93),
        ("accuracy", "accuracy: 0.93\nsaved at accuracy 0.5", 0.93),
        ("failed", "517 passed 3 failed", 3),
        ("passed", "517 passed, 3 failed in 1min 50s", 517),
        ("recall", "recall: 0.9 k=10", 0.9),
        ("time", "time: 12 s, 3 samples", 12),
    ],
)
def test_the_last_number_in_the_plainest_form_is_read(name, printed, value):
    assert float(read_metric(name, printed).digits) == value


@pytest.mark.parametrize(
    "printed",
    [
        "time: 0,93",
        "time: 1.234,5",
        "time: 1m30s",
        "time: 45/50",
        "time: 1\ntime: nan",
        "run_time: 3",
        '{"time": null}',
        '{"time": true}',
        "time: 1 234 ms",
        "Wall time: 1min 50s",
        "time: 1m 50.2s",
        "time: 1 hour and 5 minutes",
        "time: 2 days, 3:04:05",
        "time: 1.2k",
        "time: 3M",
    ],
)
def test_what_could_be_misread_is_refused(printed):
    with pytest.raises(CrashError):
        read_metric("time", printed)


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("passed", "517 passed 3 failed"),
        ("passed", "10 passed\n517 passed 3 failed in 2.1s"),
        ("passed", "517 passed 2.1s"),
        ("failed", "517 passed 3 failed 2 skipped"),
        ("tokens", "used 1.2k tokens"),
        ("s", "took 1min 50s"),
    ],
)
def test_a_number_before_its_name_is_not_misread_either(name, printed):
    with pytest.raises(CrashError, match="not one"):
        read_metric(name, printed)


def beside(baseline, printed):
    unit = read_metric("x", f"x: {baseline}").unit
    return read_measurement(read_metric("x", f"x: {printed}"), unit, "").value


@pytest.mark.parametrize(
    ("baseline", "printed", "value"),
    [("900 kb", "1.2 mb", 1200), ("50 min", "2 hrs", 120), ("2 errors", "1 error", 1)],
)
def test_a_number_is_given_in_the_baselines_unit(baseline, printed, value):
    assert beside(baseline, printed) == pytest.approx(value)


@pytest.mark.parametrize(
    ("baseline", "printed"),
    [("900 MHz", "1.2 GHz"), ("900", "1.2 million"), ("900 ms", "2 m"), ("9 s", "9 kB")],
)
def test_a_unit_that_cannot_be_converted_must_stay_the_same(baseline, printed):
    with pytest.raises(CrashError, match="the baseline's was in"):
        beside(baseline, printed)


def test_a_change_of_unit_is_no_gain():
    assert read_measurement(read_metric("time", "time: 1.2 s"), "ms", "").value == 1200
    with pytest.raises(CrashError, match="baseline's was in ms"):
        read_measurement(read_metric("time", "time: 1.2"), "ms", "")
