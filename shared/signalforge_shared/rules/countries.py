"""Countries, under all their names in English and Chinese."""

import re
from functools import cache
from importlib.resources import files

from signalforge_shared.text.units import any_of

Country = tuple[str, ...]
"""Its names. The first Chinese one begins with its abbreviation, as 美 is of 美國."""


def named_in(text: str) -> dict[Country, str]:
    """Each country that a text names, and the name that it uses."""
    names = (match["latin"] or match["chinese"] for match in _any_name().finditer(undotted(text)))
    return {_by_name()[name]: name for name in names}


def undotted(text: str) -> str:
    """ "U.S." is "US"."""
    return re.sub(r"(?<=\b[A-Z])\.", "", text)


def of(name: str) -> Country | None:
    return _by_name().get(name) or _by_name().get(name.removesuffix("s"))


def is_abbreviated_in(country: Country, text: str) -> bool:
    return next(name for name in country if not name.isascii())[0] in text


@cache
def _by_name() -> dict[str, Country]:
    lines = files(__package__).joinpath("countries.txt").read_text("utf-8").splitlines()
    listed = [tuple(line.split(", ")) for line in lines if not line.startswith("#")]
    return {name: country for country in listed for name in country}


@cache
def _any_name() -> re.Pattern[str]:
    latin = any_of(name for name in _by_name() if name.isascii())
    chinese = any_of(name for name in _by_name() if not name.isascii())
    return re.compile(rf"(?<![A-Za-z])(?P<latin>{latin})s?(?![A-Za-z])|(?P<chinese>{chinese})")
