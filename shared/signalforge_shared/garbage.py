"""Python's garbage collection, set for a process that lives long and holds many objects."""

import ctypes
import gc
import sys

_YOUNG_OBJECTS = 50_000
_M_ARENA_MAX = -8


def lighten() -> None:
    """Call it after the imports: a full collection would walk all that they made, for tens of ms."""
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    # glibc would give each thread a heap, whose spare end `give_back` cannot reach.
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_M_ARENA_MAX, 1)


def without_terminal_libraries() -> None:
    """Call it before the imports. structlog and httpx load rich if they can, which takes 6 MB, for
    coloured output that a process with a log file never makes."""
    sys.modules["rich"] = None  # type: ignore[assignment]


def give_back() -> None:
    """Return freed memory to the system. glibc keeps it unless asked, and others have no such call."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
