"""A conversation with a model, in terms that belong to no provider."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

# Prompts are dense with ids and punctuation, so this is fewer than the four of plain prose.
_ASCII_IN_A_TOKEN = 3.3
_TOKENS_IN_ANOTHER_CHARACTER = 1.3

Stop = Literal["finished", "paused", "cut_off", "refused", "invalid"]
"""Why an answer ended. An `invalid` one is to be discarded, calls and all."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: object
    """As the model gave them, and not yet validated."""


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    """Those that were neither written to the cache nor read from it."""
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    output_tokens: int = 0

    @property
    def sent(self) -> int:
        return self.input_tokens + self.cache_write_tokens + self.cache_read_tokens


@dataclass(frozen=True)
class Prompt:
    text: str


@dataclass(frozen=True)
class Answer:
    text: str
    calls: tuple[Call, ...]
    stop: Stop
    original: Any = None
    """The answer in its provider's own form, if that must be sent back unchanged."""


@dataclass(frozen=True)
class Result:
    call_id: str
    text: str
    refused: bool = False


@dataclass(frozen=True)
class Results:
    """One for each call of the answer before."""

    each: tuple[Result, ...]


Turn = Prompt | Answer | Results


@dataclass(frozen=True)
class Question:
    """All that one call sends."""

    system: str
    tools: Sequence[Tool]
    turns: Sequence[Turn]

    @property
    def estimated_tokens(self) -> int:
        offered = [(tool.name, tool.description, tool.schema) for tool in self.tools]
        parts = [self.system, json.dumps(offered), *map(_text_of, self.turns)]
        return sum(map(estimate_tokens, parts))


def estimate_tokens(text: str) -> int:
    """Each model has its own tokenizer, so this is a guess that leans high."""
    plain = len(text.encode("ascii", errors="ignore"))
    other = len(text) - plain
    return math.ceil(plain / _ASCII_IN_A_TOKEN + other * _TOKENS_IN_ANOTHER_CHARACTER)


def _text_of(turn: Turn) -> str:
    if isinstance(turn, Results):
        return "".join(result.text for result in turn.each)
    if isinstance(turn, Answer):
        return turn.text + json.dumps([call.arguments for call in turn.calls], ensure_ascii=False)
    return turn.text
