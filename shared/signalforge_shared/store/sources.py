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


async def are_cut_off(database: Database, lineage: str) -> bool:
    """Whether it looks as if our own network were down, and not the sources.

    That is when all of them fail, or most of those that worked around the last close. It does not
    ask for all of those, since a source on this machine answers without a network.
    """
    return bool(
        await database.fetchval(
            """
            SELECT bool_and(failures > 0) OR avg((failures > 0)::integer) FILTER (
                WHERE last_success_at > (
                    SELECT max(close_requested_at) - interval '1 day' FROM editions WHERE lineage = $1
                )
            ) > 0.5
            FROM sources WHERE lineage = $1 AND active AND NOT disabled
            """,
            lineage,
        )
    )
