"""The spec: what may change, what counts as better, who proposes, and when to stop."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

from signalforge_shared.config.models import ProviderName

Direction = Literal["max", "min"]
Setting = bool | int | float | str

_FEWEST_RANDOM_TRIALS, _MOST_RANDOM_TRIALS = 4, 10
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600}


def _seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    if match := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smh])", value.strip()):
        return float(match[1]) * _UNIT_SECONDS[match[2]]
    raise ValueError('give a number of seconds, or a text such as "90s", "15m" or "2h"')


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(_listed)]
Seconds = Annotated[float, Field(gt=0), BeforeValidator(_seconds)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Range(_Table):
    """The values that one setting may take: from `low` to `high`, or one of `choices`."""

    low: int | float | None = None
    high: int | float | None = None
    step: Annotated[int | float, Field(gt=0)] | None = None
    log: bool = False
    choices: Annotated[list[Setting], Field(min_length=2)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _is_a_table(cls, value: object) -> object:
        if not isinstance(value, dict | Range):
            raise ValueError('write { low = 1, high = 8 } or { choices = ["a", "b"] }')
        return value

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.choices is not None:
            if self.model_fields_set & {"low", "high", "step", "log"}:
                raise ValueError("give either choices, or low and high")
        elif self.low is None or self.high is None:
            raise ValueError("give both low and high, or choices")
        elif self.low >= self.high:
            raise ValueError("low must be less than high")
        elif self.log and (self.low <= 0 or self.step is not None):
            raise ValueError("log = true needs a low above 0, and no step")
        return self


def _dotted(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted `a.b = {...}` as nested tables; give such a range its name back."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        if isinstance(value, dict) and value and all(isinstance(v, dict) for v in value.values()):
            flat |= _dotted(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat


# What a proposer has in common with an entry of [[models]], where the values are checked.
MODEL_KEYS = {
    "model",
    "provider",
    "api_key_env",
    "base_url",
    "max_tokens",
    "context_tokens",
    "effort",
    "input_usd",
    "output_usd",
}


class ProposerSpec(_Table):
    """Who proposes changes: a command, a model, or a search over ranges."""

    command: Text | None = None
    timeout: Seconds | None = None

    model: Text | None = None
    provider: ProviderName = "anthropic"
    api_key_env: Text | None = None
    base_url: Text | None = None
    max_tokens: int | None = None
    context_tokens: int | None = None
    effort: Text | None = None
    input_usd: float | None = None
    output_usd: float | None = None

    ranges: Annotated[dict[str, Range], Field(min_length=1)] | None = None
    file: Text | None = None
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0

    @property
    def random_trials(self) -> int:
        """A search over ranges begins with this many blind draws, two for each setting."""
        if not self.ranges:
            return 0
        return min(max(2 * len(self.ranges), _FEWEST_RANDOM_TRIALS), _MOST_RANDOM_TRIALS)

    @field_validator("ranges", mode="before")
    @classmethod
    def _flatten(cls, value: object) -> object:
        return _dotted(value) if isinstance(value, dict) else value

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if sum(kind is not None for kind in (self.command, self.model, self.ranges)) != 1:
            raise ValueError("give exactly one of command, model and ranges")
        return self


class Spec(_Table):
    """A tuning spec. Its paths and commands are relative to its folder."""

    artifacts: Annotated[Texts, Field(min_length=1)]
    measure: Text
    direction: Direction
    proposer: ProposerSpec
    metric: Text | None = None
    goal: str = ""
    guards: Texts = []
    holdout: Text | None = None
    holdout_files: Texts = []
    check_damage: bool = True

    min_gain: Annotated[float, Field(ge=0)] = 0
    risk: Annotated[float, Field(ge=0.0005, le=0.2)] = 0.002

    patience: Annotated[int, Field(ge=1)] = 5
    max_trials: Annotated[int, Field(ge=1)] = 100
    max_time: Seconds | None = None
    max_cost_usd: Annotated[float, Field(gt=0)] | None = None
    timeout: Seconds = 600

    root: Text | None = None
    exclude: Texts = []
    link: Texts = []

    def judges_like(self, other: "Spec") -> bool:
        """Whether trials made under the one spec still stand under the other."""
        terms = ("artifacts", "measure", "metric", "direction", "guards", "root")
        return all(getattr(self, term) == getattr(other, term) for term in terms)
