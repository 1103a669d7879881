"""The base of every table in the configuration, and the value types that they share."""

import datetime
import difflib
import re
import zoneinfo
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, field_validator


class Section(BaseModel):
    """A string under a field is its description in the reference."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False
    )

    @field_validator("*")
    @classmethod
    def _storable(cls, value: object) -> object:
        """Postgres cannot store a NUL, and TOML can spell one."""
        values = value if isinstance(value, tuple | dict) else [value]
        if any(isinstance(each, str) and "\0" in each for each in values):
            raise ValueError("remove the NUL character (\\u0000)")
        return value


def _web_address(value: str) -> str:
    value = value.strip()
    parts = urlsplit(value)
    # Reading the port is what checks it.
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("should be an address that starts with http:// or https://")
    return value


def _time_zone(name: str) -> str:
    try:
        zoneinfo.ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        near = difflib.get_close_matches(name, zoneinfo.available_timezones(), n=1)
        example = near[0] if near else "Europe/Berlin"
        raise ValueError(f'should be a time zone such as "{example}"') from None
    return name


def _variable(name: str) -> str:
    # The message must not repeat the value, which is most likely the key itself.
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) or re.search(
        r"[a-z].*\d.*[a-z].*\d", name
    ):
        raise ValueError("give the name of an environment variable here, and never the key itself")
    return name


def _time_of_day(value: object) -> datetime.time:
    if isinstance(value, datetime.time):
        return value
    if clock := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?", str(value).strip()):
        return datetime.time(int(clock[1]), int(clock[2]), int(clock[3] or 0))
    raise ValueError('should be a 24-hour time such as "06:00"')


TimeOfDay = Annotated[datetime.time, BeforeValidator(_time_of_day)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
TimeZone = Annotated[str, AfterValidator(_time_zone)]
Variable = Annotated[str, AfterValidator(_variable)]
