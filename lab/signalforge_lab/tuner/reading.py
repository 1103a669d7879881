"""Finds the number in what a measuring command printed, and reads its cases."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from signalforge_lab.tuner.measurement import Cases, CrashError, Measurement, figure
from signalforge_lab.tuner.shell import last_line

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", re.ASCII)
# All that looks like part of a number is taken, so that `0,93` or `1m30s` is refused, not cut.
_AMOUNT = (
    r"[-+]?(?:\.?\d(?:\d|[.,:/_hmeE]\d|[eE][-+]\d|[ '’\xa0\u202f]\d{3}(?![\d.]))*"
    r"|(?:nan|inf|infinity|null|none)\b)"
)

# Tools such as timeit choose the unit to suit the number, so it can change between two runs.
_SECONDS = (
    dict.fromkeys(["ns", "nsec"], 1e-9)
    | dict.fromkeys(["us", "µs", "μs", "usec"], 1e-6)
    | dict.fromkeys(["ms", "msec"], 1e-3)
    | dict.fromkeys(["s", "sec", "second", "seconds"], 1.0)
    | dict.fromkeys(["min", "minute", "minutes"], 60.0)
)
_BYTES = {"B": 1.0, "kB": 1e3, "KB": 1e3, "MB": 1e6, "GB": 1e9}
_BYTES |= {"KiB": 2.0**10, "MiB": 2.0**20, "GiB": 2.0**30}


@dataclass(frozen=True)
class Reading:
    digits: str
    unit: str = ""
    """A unit of time or of size, if one followed the number."""

    @classmethod
    def of(cls, amount: str, word: str = "") -> Self:
        digits = amount.replace(",", "") if _GROUPED.fullmatch(amount) else amount
        if read_number(digits) is None:
            raise CrashError(f"gave {amount[:80]!r}, which is not one finite number")
        return cls(digits, word if word in _SECONDS | _BYTES else "")

    def scale_to(self, unit: str) -> float:
        if self.unit == unit:
            return 1
        for sizes in (_SECONDS, _BYTES):
            if self.unit in sizes and unit in sizes:
                return sizes[self.unit] / sizes[unit]
        raise CrashError(
            f"gave its number in {self.unit or 'no known unit'}, and the baseline's was in "
            f"{unit or 'none'}"
        )


def read_last_line(stdout: str) -> Reading:
    if not (line := last_line(stdout)):
        raise CrashError("printed nothing, and its last line must be the number")
    if read_number(line) is None:
        raise CrashError(f"ended with {line[:80]!r}, which is not one finite number")
    return Reading(line)


def read_metric(name: str, stdout: str, stderr: str = "") -> Reading:
    """The last number by this name. The plainer the form, the sooner it is trusted."""
    label = rf"(?<![\w.-]){re.escape(name)}(?![\w-])"
    amount = rf"[$€£]?(?P<amount>{_AMOUNT})[ \t]*(?P<word>[^\W\d]*)"
    forms = (
        rf"""{label}["']?(?: ?[(\[][^()\[\]\n]*[)\]])?[ \t]*[:=][ \t]*["']?{amount}""",
        rf"(?<![\w.,:/])(?P<amount>{_AMOUNT})[ \t]?(?P<word>{re.escape(name)})(?![\w/-])"
        # In `epoch 3 accuracy 0.93`, the name belongs to the number after it.
        r"(?![ \t]+[-+.\d])",
        rf"{label}[ \t|]+{amount}",
    )
    for text in (stdout, stderr):
        if values := list(_in_json(name, text)):
            return Reading.of(str(values[-1]))
        for form in forms:
            if found := list(re.finditer(form, text, re.IGNORECASE)):
                return Reading.of(*found[-1].group("amount", "word"))
    raise CrashError(f"printed no number for the metric {name!r}")


def read_measurement(reading: Reading, unit: str, cases_text: str) -> Measurement:
    value, scale = float(reading.digits), reading.scale_to(unit)
    cases = _read_cases(cases_text)
    last_digit = 10.0 ** int(Decimal(reading.digits).as_tuple().exponent)
    total = sum(cases.values())
    if cases and not math.isclose(total, value, rel_tol=1e-4, abs_tol=last_digit):
        raise CrashError(f"printed {reading.digits}, but the mean of its cases is {figure(total)}")
    return Measurement(value * scale, {name: share * scale for name, share in cases.items()})


def read_number(text: str) -> float | None:
    # The bound keeps squares and sums finite.
    return float(text) if _NUMBER.fullmatch(text) and abs(float(text)) < 1e150 else None


def _in_json(name: str, text: str) -> Iterator[object]:
    """The values at a dotted path, in each JSON document that begins a line."""
    decoder = json.JSONDecoder()
    for start in re.finditer(r"^[{\[]", text, re.MULTILINE):
        try:
            value, _ = decoder.raw_decode(text, start.start())
            value = _follow(value, name)
        except (ValueError, LookupError, TypeError):
            continue
        if not isinstance(value, str):  # A text such as "12 ms" is read like any other output.
            yield value


def _follow(value: Any, path: str) -> object:
    if isinstance(value, dict) and path in value:
        return value[path]
    step, _, rest = path.partition(".")
    inner = value[int(step) if isinstance(value, list) else step]
    return _follow(inner, rest) if rest else inner


def _read_cases(text: str) -> Cases:
    """Lines of `NAME VALUE`. Lines that share a name stand or fall together."""
    lines = [line for line in text.split("\n") if line.strip()]
    cases: Cases = defaultdict(float)
    for position, line in enumerate(lines, 1):
        *name, last = line.rsplit(maxsplit=1)
        if (value := read_number(last)) is None:
            raise CrashError(f"wrote the case {line[:80]!r}, which does not end in a number")
        cases[name[0] if name else f"#{position}"] += value / len(lines)
    return dict(cases)
