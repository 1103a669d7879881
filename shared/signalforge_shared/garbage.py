"""Python's garbage collection, set for a process that lives long and holds many objects."""

import ctypes
import gc

_YOUNG_OBJECTS = 50_000


def lighten() -> None:
    """Call it after the imports: a full collection would walk all that they made, for tens of ms."""
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)


def give_back() -> None:
    """Return freed memory to the system. glibc keeps it unless asked, and others have no such call."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
