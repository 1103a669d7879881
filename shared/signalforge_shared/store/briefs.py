"""Reading published briefs."""

import datetime

from signalforge_shared.database.connections import Database
from signalforge_shared.domain.briefs import Brief


async def latest(
    database: Database, lineage: str, date: datetime.date | None = None
) -> Brief | None:
    """The lineage's latest brief, or its latest of one date."""
    content = await database.fetchval(
        """
        SELECT content FROM briefs WHERE lineage = $1 AND ($2::date IS NULL OR date = $2)
        ORDER BY date DESC, edition DESC LIMIT 1
        """,
        lineage,
        date,
    )
    return Brief.model_validate(content) if content else None


async def of_edition(database: Database, edition_id: int) -> Brief | None:
    content = await database.fetchval(
        "SELECT content FROM briefs WHERE edition_id = $1", edition_id
    )
    return Brief.model_validate(content) if content else None
