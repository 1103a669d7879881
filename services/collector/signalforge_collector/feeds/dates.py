"""The dates that feeds write, which follow their standards only loosely."""

import datetime
import re

from dateutil import parser

_HOUR = 3600
_ZONES = {"UT": 0, "GMT": 0, "UTC": 0, "Z": 0, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2}
_ZONES |= {"EET": 2, "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10}
_ZONES |= {"AEDT": 11, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6}
_ZONES |= {"PST": -8, "PDT": -7}
_OFFSETS = {name: hours * _HOUR for name, hours in _ZONES.items()} | {"IST": 19_800}

# How each month begins in English, German, Dutch, the Nordic languages, French, Spanish,
# Portuguese and Italian.
_MONTHS = {
    "Jan": "jan|jän|ene|gen",
    "Feb": "feb|f[eé]v",
    "Mar": "mar|mär|mrz|mrt|maa",
    "Apr": "apr|avr|abr",
    "May": "ma[yijg]|mei",
    "Jun": "jun|juin|giu",
    "Jul": "jul|juil|lug",
    "Aug": "aug|ao[uû]|ago",
    "Sep": "se[pt]",
    "Oct": "o[ckut]t",
    "Nov": "nov",
    "Dec": "d[eé][cz]|dic|des",
}
_MONTH = re.compile(
    r"\b(?:" + "|".join(f"(?P<{month}>{starts})" for month, starts in _MONTHS.items()) + r")\w*\.?",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"^[^\W\d][^\d,]{0,15},\s*|^[^\W\d]+\.?\s+(?=\d{1,2}\.?\s+[^\W\d])")
_YEARS = range(1971, 2200)  # earlier is a missing date written as zero


def read(text: str, zone: datetime.tzinfo = datetime.UTC) -> datetime.datetime | None:
    """The moment in UTC, or None. A date that names no zone is in `zone`."""
    text = text.strip()[:100]
    try:
        try:
            moment = datetime.datetime.fromisoformat(text)
        except ValueError:
            moment = _loosely(text)
        moment = moment.replace(tzinfo=moment.tzinfo or zone).astimezone(datetime.UTC)
    except (ValueError, ArithmeticError):
        return None
    return moment if moment.year in _YEARS else None


def _loosely(text: str) -> datetime.datetime:
    text = _MONTH.sub(lambda month: month.lastgroup or "", _WEEKDAY.sub("", text))
    text = re.sub(r"\([^()]*\)|\b(?:de|um|Uhr|à)\b|(?<=\d)\.(?= )", " ", text)
    text = re.sub(r"[年月]", "-", text).replace("日", " ")
    # dateutil would read "GMT+2" as POSIX does, with the sign reversed.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)", "", text)
    return parser.parse(
        text,
        default=datetime.datetime.min,  # noqa: DTZ901  a text without a year then reads as none
        dayfirst=bool(re.match(r"\d\d?\.\d\d?\.", text)),
        tzinfos=lambda name, offset: _OFFSETS.get(name) if offset is None else offset,
    )
