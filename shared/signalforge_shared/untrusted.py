"""Text that came from outside, as a type that cannot pass for a string by accident."""

import re
from dataclasses import dataclass
from typing import NoReturn

from pydantic import GetCoreSchemaHandler
from pydantic_core import core_schema

# Colour codes, controls (but tab and newline), bidirectional overrides, lone surrogates and the two
# non-characters that XML forbids. Each can steer a terminal, or break Postgres or a feed.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
    "(?:(?<=\x1b)\\[[0-9;]*m)?"  # after the set, since a pattern that opens with one is far quicker
)


def printable(text: str) -> str:
    # Python's own test is stricter and several times as quick, and most texts pass it.
    return text if text.replace("\n", "").isprintable() else _UNPRINTABLE.sub("", text)


@dataclass(frozen=True, slots=True)
class Untrusted:
    """Printable text from a source or a model.

    Formatting it raises, and mypy refuses it where a `str` is due. Whoever takes `.raw` into a
    prompt, page, feed, terminal or Markdown file escapes it for that place.
    """

    raw: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "raw", printable(self.raw))

    def __bool__(self) -> bool:
        return bool(self.raw)

    def __str__(self) -> NoReturn:
        raise TypeError("untrusted text must be escaped for its destination: use .raw")

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: type, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        text = core_schema.str_schema()
        return core_schema.json_or_python_schema(
            json_schema=core_schema.no_info_after_validator_function(cls, text),
            python_schema=core_schema.no_info_plain_validator_function(cls._coerce),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda value: value.raw, return_schema=text
            ),
        )

    @classmethod
    def _coerce(cls, value: object) -> "Untrusted":
        if isinstance(value, cls):
            return value
        if isinstance(value, str):
            return cls(value)
        raise ValueError("Input should be a string")
