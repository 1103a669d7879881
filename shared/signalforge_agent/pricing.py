"""What a model's tokens cost, and how well that is known."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from signalforge_agent.turns import Usage
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.config.settings import Settings

# Both are shares of the price of input. Some models read their cache for less.
_CACHE_WRITE = 1.25
_CACHE_READ = 0.1
_SNAPSHOT = re.compile(r"-(?:\d{4}-?\d\d-?\d\d|latest)$")

Basis = Literal["set", "listed", "assumed", "unknown"]


@dataclass(frozen=True)
class Price:
    """Dollars for a million tokens. What is unknown counts as nothing."""

    input_usd: float
    output_usd: float
    basis: Basis

    def of(self, usage: Usage) -> float:
        sent = (
            usage.input_tokens
            + _CACHE_WRITE * usage.cache_write_tokens
            + _CACHE_READ * usage.cache_read_tokens
        )
        return (sent * self.input_usd + usage.output_tokens * self.output_usd) / 1e6


def price(model: ModelSettings) -> Price:
    known = _from_table(model.model)
    return Price(
        known.input_usd if model.input_usd is None else model.input_usd,
        known.output_usd if model.output_usd is None else model.output_usd,
        known.basis if None in (model.input_usd, model.output_usd) else "set",
    )


def beyond_budget(settings: Settings) -> list[str]:
    """The models that escape a budget which the user has set, since their price is unknown."""
    if "daily_budget_usd" not in settings.judges.model_fields_set:
        return []
    return [model.name for model in settings.models if price(model).basis == "unknown"]


def _from_table(model_id: str) -> Price:
    # A gateway puts the maker before the id, as in "openai/gpt-6.2-sol".
    plain = _SNAPSHOT.sub("", model_id.lower().rpartition("/")[2])
    if listed := _table()["listed"].get(plain):
        return Price(listed[0], listed[1], "listed")
    for part, (input_usd, output_usd) in _table()["assumed"].items():
        if part in plain:
            return Price(input_usd, output_usd, "assumed")
    return Price(0, 0, "unknown")


@cache
def _table() -> dict[str, dict[str, list[float]]]:
    return tomllib.loads(files(__package__).joinpath("prices.toml").read_text("utf-8"))
