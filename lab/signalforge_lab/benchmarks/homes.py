"""What the benchmarks share."""

import contextlib
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from signalforge_lab.trial_home import TrialHome


@contextlib.contextmanager
def temporary() -> Iterator[TrialHome]:
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        home = TrialHome(Path(folder))
        home.configure()
        yield home


def seconds(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began


def wait_until(probe: Callable[[], object]) -> None:
    while not probe():
        time.sleep(0.05)
