"""What a zone's abbreviation means where a feed comes from. CST is Chicago, and Taipei too."""

import datetime
import re
import zoneinfo
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from urllib.parse import urlsplit

from signalforge_shared.text import words

_WINTER_AND_SUMMER = (1, 7)
_LONGEST_TAG = 35


def countries_of(url: str, language: str, title: str) -> tuple[str, ...]:
    """Codes of the countries that a feed may be from, the likeliest first.

    The language comes last, because many sites leave it at their software's "en-US".
    """
    subtags = re.split("[-_]", language[:_LONGEST_TAG].upper())
    top_domain = (urlsplit(url).hostname or "").rpartition(".")[2].upper()
    chinese = subtags[0] == "ZH" or words.is_chinese(title)
    return (top_domain, *["CN"] * chinese, *subtags[1:])


def abbreviations(zone: datetime.tzinfo, countries: Iterable[str]) -> dict[str, datetime.timedelta]:
    """The offset of each that is in use in the zone or the countries. Earlier ones win."""
    found: dict[str, datetime.timedelta] = {}
    year = datetime.datetime.now(datetime.UTC).year
    for place in (zone, *(each for country in countries for each in _zones_of(country))):
        for month in _WINTER_AND_SUMMER:
            moment = datetime.datetime(year, month, 15, tzinfo=place)
            name, offset = moment.tzname() or "", moment.utcoffset()
            if name.isalpha() and offset is not None:
                found.setdefault(name.upper(), offset)
    return found


@lru_cache(maxsize=256)
def _zones_of(country: str) -> list[zoneinfo.ZoneInfo]:
    table = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8")
    rows = (line.split("\t") for line in table.splitlines())
    return [zoneinfo.ZoneInfo(row[2]) for row in rows if row[0] == country]
