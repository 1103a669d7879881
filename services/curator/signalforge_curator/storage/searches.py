"""Questions for the web, which the collector answers."""

from signalforge_shared.database.connections import Connection
from signalforge_shared.events import SearchRequested
from signalforge_shared.store import outbox


async def ask(connection: Connection, lineage: str, query: str) -> int:
    async with connection.transaction():
        search_id: int = await connection.fetchval(
            "INSERT INTO searches (lineage, query) VALUES ($1, $2) RETURNING id", lineage, query
        )
        await outbox.emit(connection, SearchRequested(lineage=lineage, search_id=search_id))
    return search_id


async def answer(connection: Connection, search_id: int) -> tuple[list[str], str | None] | None:
    """The items that were found and the error, once the collector has answered."""
    row = await connection.fetchrow(
        "SELECT item_ids, error FROM searches WHERE id = $1 AND answered_at IS NOT NULL", search_id
    )
    return (row["item_ids"], row["error"]) if row else None
