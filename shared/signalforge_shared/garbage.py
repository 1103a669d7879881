"""Python's garbage collection, set for a process that lives long and holds many objects."""

import gc

_YOUNG_OBJECTS = 50_000


def lighten() -> None:
    """Call it after the imports: a full collection would walk all that they made, for tens of ms."""
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
