"""The words that code adds to a brief, in each of its languages."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from tomllib import loads

from signalforge_shared.config.settings import Language


@dataclass(frozen=True)
class Phrases:
    _templates: dict[str, str]

    def __call__(self, key: str, **fields: object) -> str:
        """A phrase with a `count` uses its `_one` form, if it has one, when that is 1."""
        if fields.get("count") == 1 and f"{key}_one" in self._templates:
            key = f"{key}_one"
        return self._templates[key].format(**fields)

    def date(self, key: str, date: datetime.date) -> str:
        """Names come from the phrases, since strftime would follow the machine's locale."""
        return self(
            key,
            year=date.year,
            month=self("months").split()[date.month - 1],
            day=date.day,
            weekday=self("weekdays").split()[date.weekday()],
        )

    def listed(self, names: Sequence[str]) -> str:
        if len(names) < 2:
            return "".join(names)
        return self("comma").join(names[:-1]) + self("and") + names[-1]


@cache
def of(language: Language) -> Phrases:
    return Phrases(loads(files(__package__).joinpath(f"{language}.toml").read_text("utf-8")))
