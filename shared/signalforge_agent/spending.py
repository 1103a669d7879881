"""What each call costs, and the daily budget."""

import datetime
from dataclasses import dataclass
from typing import Protocol, Self

from anthropic.types import Message

from signalforge_agent.failures import UnavailableError
from signalforge_shared.config.models import ModelSettings, Stage
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Database
from signalforge_shared.store import lineages

# Dollars for a million tokens in and out. They are assumptions, which the settings can correct.
_FAMILY_PRICES = {
    "haiku": (1.0, 5.0),
    "sonnet": (3.0, 15.0),
    "opus": (5.0, 25.0),
    "claude": (10.0, 50.0),
}
_CACHE_WRITE = 1.25
_CACHE_READ = 0.1


@dataclass(frozen=True)
class Usage:
    input_tokens: int
    cache_write_tokens: int
    cache_read_tokens: int
    output_tokens: int

    @classmethod
    def of(cls, answer: Message) -> Self:
        """A server may leave out any of the counts."""
        names = ("input", "cache_creation_input", "cache_read_input", "output")
        counts = (getattr(answer.usage, f"{name}_tokens", None) for name in names)
        return cls(*(count if isinstance(count, int) else 0 for count in counts))

    def usd(self, model: ModelSettings) -> float:
        sent = (
            self.input_tokens
            + _CACHE_WRITE * self.cache_write_tokens
            + _CACHE_READ * self.cache_read_tokens
        )
        price_in, price_out = prices(model)
        return (sent * price_in + self.output_tokens * price_out) / 1e6


def prices(model: ModelSettings) -> tuple[float, float]:
    """A model of no known family is taken to be local, and free."""
    assumed = next(
        (price for name, price in _FAMILY_PRICES.items() if name in model.model), (0.0, 0.0)
    )
    return (
        assumed[0] if model.input_usd is None else model.input_usd,
        assumed[1] if model.output_usd is None else model.output_usd,
    )


class Meter(Protocol):
    async def begin(self, model: ModelSettings, tools: list[str], allowed: bool) -> None: ...

    async def require_budget(self, model: ModelSettings) -> None: ...

    async def record(self, model: ModelSettings, usage: Usage, stop_reason: str | None) -> None: ...


class Tally:
    """A meter for work outside the pipeline, which has no database."""

    def __init__(self) -> None:
        self.usd = 0.0

    async def begin(self, model: ModelSettings, tools: list[str], allowed: bool) -> None:
        pass

    async def require_budget(self, model: ModelSettings) -> None:
        pass

    async def record(self, model: ModelSettings, usage: Usage, stop_reason: str | None) -> None:
        self.usd += usage.usd(model)


@dataclass
class Account:
    """A stage's meter for an edition."""

    database: Database
    settings: Settings
    stage: Stage
    lineage: str
    edition_id: int
    _run_id: int | None = None

    async def begin(self, model: ModelSettings, tools: list[str], allowed: bool) -> None:
        self._run_id = await self.database.fetchval(
            """
            INSERT INTO model_runs (lineage, edition_id, stage, model, tools, tools_allowed)
            VALUES ($1, $2, $3, $4, $5, $6) RETURNING id
            """,
            *(self.lineage, self.edition_id, self.stage, model.model, tools, allowed),
        )

    async def require_budget(self, model: ModelSettings) -> None:
        """It is checked before a call, so the last call of a day may overshoot."""
        rows = await self.database.fetch(
            "SELECT stage, sum(usd) FROM model_calls WHERE lineage = $1 AND day = $2 GROUP BY 1",
            self.lineage,
            await self._day(),
        )
        spent = {"curator": 0.0, "editor": 0.0} | {row["stage"]: row["sum"] for row in rows}
        judges = self.settings.judges
        reserve = judges.daily_budget_usd * judges.editor_share
        if self.stage == "curator":
            left = judges.daily_budget_usd - spent["curator"] - max(reserve, spent["editor"])
        else:
            left = max(reserve, judges.daily_budget_usd - spent["curator"]) - spent["editor"]
        if left <= 0 and any(prices(model)):
            raise UnavailableError(f"the daily budget of ${judges.daily_budget_usd:g} is spent")

    async def record(self, model: ModelSettings, usage: Usage, stop_reason: str | None) -> None:
        await self.database.execute(
            "INSERT INTO model_calls VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
            *(self._run_id, self.lineage, self.stage, model.model, await self._day()),
            *(usage.input_tokens, usage.cache_write_tokens, usage.cache_read_tokens),
            *(usage.output_tokens, usage.usd(model), stop_reason),
        )

    async def _day(self) -> datetime.date:
        return (
            (await lineages.now(self.database, self.lineage)).astimezone(self.settings.zone).date()
        )
