"""Dates and times of day, by value: "Nov. 17", "17 November" and "11月17日" are one date."""

import itertools
import re
from dataclasses import dataclass

from signalforge_shared.text import numerals
from signalforge_shared.text.spans import Span
from signalforge_shared.text.words import ALNUM

_PARTS = ("year", "month", "day", "weekday", "hour", "minute")


@dataclass(frozen=True, slots=True)
class Date(Span):
    """As much of a date as the text gives. Monday is weekday 0."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    hour: int | None = None
    minute: int | None = None

    @property
    def value(self) -> tuple[int | None, ...]:
        return tuple(getattr(self, part) for part in _PARTS)

    def follows_from(self, other: "Date") -> bool:
        """Whether this says nothing that `other` does not, as "November" and "17 November"."""
        return all(mine in (None, its) for mine, its in zip(self.value, other.value, strict=True))


_MONTH_NAMES = (
    "January|February|March|April|May|June|July|August|September|October|November|December"
)
_WEEKDAY_NAMES = "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday"
_NAMED = {name[:3]: number for number, name in enumerate(_MONTH_NAMES.split("|"), 1)}
_NAMED |= {name[:3]: number for number, name in enumerate(_WEEKDAY_NAMES.split("|"))}
_HAN_WEEKDAYS = "一二三四五六日天"
_REPUBLIC_ERA = 1911  # Taiwan counts years from 1912.

_MONTH = rf"(?P<month>{_MONTH_NAMES}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?)"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])"
_MONTH_NUMBER = r"(?P<month>1[0-2]|0?[1-9])"
_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)"
_NTH = "(?:st|nd|rd|th)?"
_START = rf"(?=[\dA-Z])(?<!{ALNUM})(?<![$€£¥₹])(?<!\d[.,])"
_END = rf"(?!{ALNUM}|[.,]\d|\s?(?:[%％]|percent|[mb]illion))"
_HAN_NUMBER = r"(?:\d{1,2}|[一二三四五六七八九十]{1,3})"
_HAN_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d|1[012]\d|[一二][〇零一二三四五六七八九]{3})\s?學?年"
_HAN_START = r"(?=[\d一二三四五六七八九十])(?<![\d.,近逾約達第連續滿一二三四五六七八九十百千])"
_COUNTED = (
    rf"\s?[{numerals.HAN_SCALES}多餘元點人名位件個家戶張噸公美次例億]| (?:people|[a-z]+[^su\W]s)\b"
)

# Each form has a cheap test that spares most texts the search. Earlier forms win.
_HAS_MONTH = re.compile("Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec")
_HAS_SEPARATOR = re.compile(r"\d[-/／:.]\d")
_HAS_YEAR = re.compile(r"\d{4}")
_FORMS = [
    (test, re.compile(form))
    for test, form in (
        (_HAS_SEPARATOR, rf"{_START}{_YEAR}[-/.]{_MONTH_NUMBER}[-/.]{_DAY}(?!\d)"),
        (_HAS_SEPARATOR, rf"{_START}{_MONTH_NUMBER}/{_DAY}/{_YEAR}{_END}"),
        (_HAS_SEPARATOR, rf"{_START}{_DAY}[/.]{_MONTH_NUMBER}[/.]{_YEAR}{_END}"),
        (_HAS_MONTH, rf"{_START}{_MONTH} {_DAY}{_NTH}(?:,? {_YEAR})?{_END}"),
        (_HAS_MONTH, rf"{_START}{_DAY}{_NTH} (?:of )?{_MONTH}(?:,? {_YEAR})?{_END}"),
        (_HAS_MONTH, rf"{_START}{_MONTH},? (?:of )?{_YEAR}{_END}"),
        (_HAS_MONTH, rf"{_START}(?!Ma[yr])(?P<month>{_MONTH_NAMES})(?!{ALNUM})"),
        (_HAS_MONTH, r"(?<=[a-z][ -])(?P<month>March|May)\b(?! [A-Z])"),
        (re.compile("day"), rf"(?<!Black )(?<!Cyber )(?P<weekday>{_WEEKDAY_NAMES})(?!{ALNUM})"),
        (
            re.compile("月"),
            rf"{_HAN_START}(?:{_HAN_YEAR}\s?)?(?P<month>{_HAN_NUMBER})\s?月"
            rf"(?:\s?(?P<day>{_HAN_NUMBER})\s?[日號])?",
        ),
        (re.compile(r"[\d〇零一二三四五六七八九學]\s?年"), rf"{_HAN_START}{_HAN_YEAR}(?![來前歷])"),
        (re.compile(r"\d[）)]?\s?日"), rf"{_HAN_START}{_DAY}[）)]?\s?日(?![圓元幣內線均])"),
        (re.compile("[今昨明][（(]"), rf"(?<=[今昨明][（(]){_DAY}(?=[）)])"),
        (
            re.compile("[週周期拜]"),
            rf"(?:[週周]|星期|禮拜)(?P<weekday>[{_HAN_WEEKDAYS}])(?![次度氣])",
        ),
        (
            re.compile("[時點]"),
            rf"(?P<half>[上中下]午|凌晨|清晨|早上|晚[上間]|傍晚|深夜)(?P<hour>{_HAN_NUMBER})[時點]"
            rf"(?:(?P<minute>{_HAN_NUMBER})分)?",
        ),
        (
            re.compile(r"\d ?[apAP]"),
            rf"{_START}(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d))? ?"
            rf"(?P<half>[ap]\.m\.|[ap]m|[AP]M)(?!{ALNUM})",
        ),
        (_HAS_SEPARATOR, rf"{_START}(?P<hour>2[0-3]|[01]?\d):(?P<minute>[0-5]\d){_END}"),
        (_HAS_SEPARATOR, rf"{_START}(?![123][/／][234]\D){_MONTH_NUMBER}[/／]{_DAY}{_END}"),
        (_HAS_YEAR, rf"(?:(?<=\b[Ii]n )|(?<=ince )|(?<=ntil )){_YEAR}{_END}"),
        (_HAS_YEAR, rf"{_START}(?P<year>(?:19|20)\d\d)[-–](?:19|20)\d\d{_END}"),
        (_HAS_YEAR, rf"{_START}(?P<year>(?:19|20)\d\d)(?:s|[-–/]\d\d)?{_END}(?!{_COUNTED})"),
    )
]
_FORMS_BY_TEST = [
    (test, [form for _, form in run]) for test, run in itertools.groupby(_FORMS, lambda f: f[0])
]
_AFTERNOON = re.compile("[pP]|下午|中午|晚|傍晚|深夜")


def find(text: str) -> list[Date]:
    """The dates and times of day in a text, in order. "Today" and "last week" are prose."""
    found = []
    taken: set[int] = set()
    for test, forms in _FORMS_BY_TEST:
        if not test.search(text):
            continue
        for match in (match for form in forms for match in form.finditer(text)):
            places = range(*match.span())
            if taken.isdisjoint(places):
                taken.update(places)
                found.append(_read(match))
    return sorted(found, key=lambda date: date.start)


def _read(match: re.Match[str]) -> Date:
    written = {part: value for part, value in match.groupdict().items() if value}
    half = written.pop("half", None)
    parts = {part: _number(part, value) for part, value in written.items()}
    if parts.get("year", _REPUBLIC_ERA) < 1000:
        parts["year"] += _REPUBLIC_ERA
    if half:
        parts["hour"] = parts["hour"] % 12 + (12 if _AFTERNOON.match(half) else 0)
        parts.setdefault("minute", 0)
    return Date(match.start(), match.end(), match.group(), **parts)


def _number(part: str, written: str) -> int:
    if written[:3] in _NAMED:
        return _NAMED[written[:3]]
    if part == "weekday":
        return min(_HAN_WEEKDAYS.index(written), 6)
    return int(numerals.chinese(written))
