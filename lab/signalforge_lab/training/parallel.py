"""Spreads independent pieces of training over the cores."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")

_MOST_PROCESSES = 4  # each holds a week's index and examples


def each(work: Callable[[Given], Made], given: Sequence[Given]) -> list[Made]:
    processes = min(os.cpu_count() or 1, _MOST_PROCESSES, len(given))
    if processes < 2:
        return [work(one) for one in given]
    # A fork would copy the locks of the models' threads.
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(work, given))
