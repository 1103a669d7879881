"""The units in which a measurement gives its number, which may change between two runs."""

import re

from signalforge_lab.tuner.measurement import CrashError

# Tools such as timeit choose the unit to suit the number.
_SECONDS = (
    dict.fromkeys(["ns", "nsec"], 1e-9)
    | dict.fromkeys(["us", "µs", "μs", "usec"], 1e-6)
    | dict.fromkeys(["ms", "msec"], 1e-3)
    | dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1.0)
    | dict.fromkeys(["min", "mins", "minute", "minutes"], 60.0)
    | dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 3600.0)
    | dict.fromkeys(["day", "days"], 86400.0)
)
_BYTES = {"b": 1.0, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12}
_BYTES |= {"kib": 2.0**10, "mib": 2.0**20, "gib": 2.0**30, "tib": 2.0**40}

# A lone `d` or `m` is known to be a time only beside another.
_TIME = rf"(?:{'|'.join(_SECONDS)}|d|m)(?![^\W\d])"
TIME_IN_PARTS = re.compile(
    rf"(?<![\w.,])\d+ ?{_TIME}(?:,? ?(?:and )?\d[\d.]*(?: ?{_TIME}|(?::\d\d)+))+", re.IGNORECASE
)
"""Such as `1min 50s`, or `2 days, 3:04:05`."""


def scale(unit: str, baselines: str) -> float:
    """What turns a number in `unit` into one in the baseline's.

    Any word after a number may be its unit, as in `1.2 GHz` or `3 million`. One that cannot be
    converted must therefore stay the same, but for a plural.
    """
    one, other = unit.lower(), baselines.lower()
    for sizes in (_SECONDS, _BYTES):
        if one in sizes and other in sizes:
            return sizes[one] / sizes[other]
    is_known = any(each in _SECONDS or each in _BYTES for each in (one, other))
    if not is_known and one.removesuffix("s") == other.removesuffix("s"):
        return 1
    raise CrashError(
        f"gave its number in {unit or 'no unit'}, and the baseline's was in {baselines or 'none'}"
    )
