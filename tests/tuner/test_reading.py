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
    ],
)
def test_the_last_number_by_that_name_is_read(name, printed, value):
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
    ],
)
def test_what_could_be_misread_is_refused(printed):
    with pytest.raises(CrashError):
        read_metric("time", printed)


def test_a_change_of_unit_is_no_gain():
    assert read_measurement(read_metric("time", "time: 1.2 s"), "ms", "").value == 1200
    with pytest.raises(CrashError, match="baseline's was in ms"):
        read_measurement(read_metric("time", "time: 1.2"), "ms", "")
