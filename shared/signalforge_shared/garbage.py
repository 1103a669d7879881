"""Python's garbage collection, set for a process that lives long and holds many objects."""

import ctypes
import gc

_YOUNG_OBJECTS = 50_000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_SPARE_BYTES = 2 << 20


def lighten() -> None:
    """Call it after the imports: a full collection would walk all that they made, for tens of ms."""
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)


def give_back() -> None:
    """Return freed memory to the system. glibc keeps it unless asked, and others have no such call."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def keep_little_spare() -> None:
    """Fix glibc's limits on spare memory, which otherwise rise with each large block that is freed.

    `give_back` cannot reach the spare end of another thread's heap, and models load in threads.
    """
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_M_TRIM_THRESHOLD, _SPARE_BYTES)
        set_option(_M_MMAP_THRESHOLD, _SPARE_BYTES)
