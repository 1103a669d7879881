"""Finds the number in what a measuring command printed, and reads its cases."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from signalforge_lab.tuner import units
from signalforge_lab.tuner.measurement import Cases, CrashError, Measurement, figure
from signalforge_lab.tuner.shell import last_line

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", re.ASCII)
# All that looks like part of a number is taken, so that `0,93` or `1.2k` is refused, not cut.
_AMOUNT = (
    r"[-+]?(?:\.?\d(?:\d|[.,:/_hmeE]\d|[eE][-+]\d|[ '’\xa0\u202f]\d{3}(?![\d.]))*(?:[kmgt]\b)?"
    r"|(?:nan|inf|infinity|null|none)\b)"
)
_PLAIN = r"\d(?:[.,]?\d)*"
_WORD = r"[^\W\d]\w*+"


@dataclass(frozen=True)
class Reading:
    digits: str
    unit: str = ""
    """The word that followed the number, if any."""

    @classmethod
    def of(cls, amount: str, word: str = "") -> Self:
        digits = amount.replace(",", "") if _GROUPED.fullmatch(amount) else amount
        if read_number(digits) is None:
            raise CrashError(f"gave {amount[:80]!r}, which is not one finite number")
        return cls(digits, word)


def read_last_line(stdout: str) -> Reading:
    if not (line := last_line(stdout)):
        raise CrashError("printed nothing, and its last line must be the number")
    if read_number(line) is None:
        raise CrashError(f"ended with {line[:80]!r}, which is not one finite number")
    return Reading(line)


def read_metric(name: str, stdout: str, stderr: str = "") -> Reading:
    """The last number by this name, in the plainest form that the output has."""
    label = rf"(?<![\w.-]){re.escape(name)}(?![\w-])"
    amount = rf"[$€£]?(?P<amount>{_AMOUNT})[ \t]*(?P<word>[^\W\d]*)"
    forms = (
        rf"""{label}["']?(?: ?[(\[][^()\[\]\n]*[)\]])?[ \t]*[:=][ \t]*["']?{amount}""",
        # In `517 passed 3 failed`, a word is left over, so the name may belong to either number.
        # Both are taken, and so refused.
        rf"(?<![\w.,:/])(?P<amount>{_PLAIN}[ \t]?{re.escape(name)}[ \t]+(?>{_AMOUNT}))"
        rf"(?:[ \t]+{_WORD}[ \t]+(?>{_AMOUNT}))*+[ \t]*(?P<word>{_WORD})(?![:=])",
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
                return _reading_at(found[-1])
    raise CrashError(f"printed no number for the metric {name!r}")


def read_measurement(reading: Reading, unit: str, cases_text: str) -> Measurement:
    value, scale = float(reading.digits), units.scale(reading.unit, unit)
    cases = _read_cases(cases_text)
    last_digit = 10.0 ** int(Decimal(reading.digits).as_tuple().exponent)
    total = sum(cases.values())
    if cases and not math.isclose(total, value, rel_tol=1e-4, abs_tol=last_digit):
        raise CrashError(f"printed {reading.digits}, but the mean of its cases is {figure(total)}")
    return Measurement(value * scale, {name: share * scale for name, share in cases.items()})


def read_number(text: str) -> float | None:
    # The bound keeps squares and sums finite.
    return float(text) if _NUMBER.fullmatch(text) and abs(float(text)) < 1e150 else None


def _reading_at(found: re.Match[str]) -> Reading:
    for time in units.TIME_IN_PARTS.finditer(found.string):
        if time.start() < found.end("amount") and found.start("amount") < time.end():
            raise CrashError(f"gave {time[0][:80]!r}, which is not one number in one unit")
    return Reading.of(*found.group("amount", "word"))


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
