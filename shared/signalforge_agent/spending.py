"""The record of each call, and the daily budget."""

import datetime
from dataclasses import dataclass
from typing import Protocol

from signalforge_agent import pricing
from signalforge_agent.failures import UnavailableError
from signalforge_agent.turns import Usage
from signalforge_shared.config.models import ModelSettings, Stage
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Database
from signalforge_shared.store import lineages


def prices(model: ModelSettings) -> tuple[float, float]:
    """The dollars that the budget counts for a million tokens in, and for a million out."""
    price = pricing.price(model)
    return price.input_usd, price.output_usd


class Meter(Protocol):
    async def begin(self, model: ModelSettings, tools: list[str], allowed: bool) -> None: ...

    async def require_budget(self, model: ModelSettings) -> None: ...

    async def record(self, model: ModelSettings, usage: Usage, stop_reason: str | None) -> None: ...


class Tally:
    """A meter for work outside the pipeline, which has no database."""

    def __init__(self) -> None:
        self.usd = 0.0
        self.calls: list[Usage] = []

    async def begin(self, model: ModelSettings, tools: list[str], allowed: bool) -> None:
        pass

    async def require_budget(self, model: ModelSettings) -> None:
        pass

    async def record(self, model: ModelSettings, usage: Usage, stop_reason: str | None) -> None:
        self.usd += pricing.price(model).of(usage)
        self.calls.append(usage)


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
            *(self.lineage, self.edition_id, self.stage, model.name, tools, allowed),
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
            *(self._run_id, self.lineage, self.stage, model.name, await self._day()),
            *(usage.input_tokens, usage.cache_write_tokens, usage.cache_read_tokens),
            *(usage.output_tokens, pricing.price(model).of(usage), stop_reason),
        )

    async def _day(self) -> datetime.date:
        now = await lineages.now(self.database, self.lineage, self.edition_id)
        return now.astimezone(self.settings.zone).date()
