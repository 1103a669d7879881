"""Which developments the reader has been told."""

from collections.abc import Iterable

from signalforge_shared.database.connections import Database


async def among(database: Database, entry_ids: Iterable[int]) -> set[int]:
    """Those of these ledger entries whose development a brief has carried."""
    rows = await database.fetch(
        """
        SELECT entry_id FROM development_items JOIN told_developments USING (development_id)
        WHERE entry_id = ANY($1)
        """,
        list(entry_ids),
    )
    return {row["entry_id"] for row in rows}
