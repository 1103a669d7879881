"""Reading the state of the watchlist."""

from typing import Any

from signalforge_shared.database.connections import Database
from signalforge_shared.domain.sources import SourceHealth, SourceState, has_fallen_silent


async def health(database: Database, lineage: str) -> list[SourceHealth]:
    rows = await database.fetch(
        """
        SELECT id, kind, coalesce(title, name) AS name, error, disabled, failures, last_try_at,
               last_success_at, next_try_at, items, dropped, fruitful_visits, first_item_at,
               last_item_at, nullif(name, title) AS label
        FROM sources WHERE lineage = $1 AND active ORDER BY lower(coalesce(title, name)), id
        """,
        lineage,
    )
    return [SourceHealth.model_validate({**row, "state": _state(dict(row))}) for row in rows]


def _state(row: dict[str, Any]) -> SourceState:
    if row["disabled"]:
        return "disabled"
    if row["failures"]:
        return "failing"
    if not row["last_success_at"]:
        return "waiting"
    # Measured up to the last answer, so that days on which the machine was off do not count.
    rhythm = (row["first_item_at"], row["last_item_at"], row["fruitful_visits"])
    return "silent" if has_fallen_silent(*rhythm, row["last_success_at"]) else "ok"
