"""The dates that feeds write, which follow their standards only loosely."""

import contextlib
import datetime
import email.utils
import re
from functools import lru_cache

from signalforge_collector.feeds import zones

_YEARS = range(1971, 2200)  # earlier is a missing date written as zero
_PLAIN_ZONE = re.compile(r":\d\d (?:[+-]\d{4}|GMT|UTC?)$")
# A weekday adds nothing, and some read as a month: "mar" is Tuesday in Spanish.
_WEEKDAY = re.compile(r"^[^\d,]{1,16},\s*")
# Go writes a zone's name after its offset, which says all that is needed.
_NAME_AFTER_OFFSET = re.compile(r"(?<= [+-]\d{4}) [A-Z]{2,5}$")
_DAY_FIRST = re.compile(r"\d\d?\.\d\d?\.")
# Where nothing places a feed, IST is India's. The library would take Israel's.
_LIKELIEST_COUNTRY = "IN"
# Trying all of the library's 200 languages takes seconds, and they are ordered by use on the web.
_LANGUAGES_TRIED = 40


def read(
    text: str, zone: datetime.tzinfo = datetime.UTC, countries: tuple[str, ...] = ()
) -> datetime.datetime | None:
    """The moment in UTC, or None. A date that names no zone is in `zone`.

    An abbreviation such as CST means what it does in `zone`, or else in one of `countries`.
    """
    text = _NAME_AFTER_OFFSET.sub("", text.strip()[:100])
    try:
        moment = _standard(text) or _loose(text, zone, countries)
        if moment is None:
            return None
        moment = moment.replace(tzinfo=moment.tzinfo or zone).astimezone(datetime.UTC)
    except (ValueError, ArithmeticError):
        return None
    return moment if moment.year in _YEARS else None


def _standard(text: str) -> datetime.datetime | None:
    """Nearly every date is one of these, which are read a thousand times as fast as the rest."""
    with contextlib.suppress(ValueError):
        return datetime.datetime.fromisoformat(text)
    with contextlib.suppress(ValueError):
        if _PLAIN_ZONE.search(text):
            moment = email.utils.parsedate_to_datetime(text)
            return moment.replace(tzinfo=moment.tzinfo or datetime.UTC)  # "-0000" gives none
    return None


@lru_cache(maxsize=4096)
def _loose(
    text: str, zone: datetime.tzinfo, countries: tuple[str, ...]
) -> datetime.datetime | None:
    if not any(map(str.isdigit, text)):
        return None
    import dateparser  # 10 MB or more, which a watchlist of well-formed feeds never needs
    from dateparser.data import language_order

    text = _WEEKDAY.sub("", text)
    return dateparser.parse(
        text,
        languages=language_order[:_LANGUAGES_TRIED],
        settings={
            "PARSERS": ["absolute-time"],  # "2 hours ago" would move with every fetch
            "STRICT_PARSING": True,
            "IGNORE_SURROUNDING_TEXT": True,
            "DATE_ORDER": "DMY" if _DAY_FIRST.match(text) else "MDY",
            "TIMEZONE_ABBREVIATIONS": zones.abbreviations(zone, (*countries, _LIKELIEST_COUNTRY)),
        },
    )
