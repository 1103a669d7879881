"""What the briefs have told since a date."""

import datetime

from signalforge_shared.database.connections import Database
from signalforge_shared.domain.briefs import BriefStory
from signalforge_shared.domain.record import Record


class Told(Record):
    date: datetime.date
    story: BriefStory


async def since(database: Database, lineage: str, date: datetime.date, limit: int) -> list[Told]:
    """From that date on. If there are too many, the must-know and the newest are kept."""
    rows = await database.fetch(
        """
        SELECT * FROM (
            SELECT b.date, b.edition, bs.rank, bs.content AS story
            FROM briefs b JOIN brief_stories bs USING (edition_id)
            WHERE b.lineage = $1 AND b.date >= $2
            ORDER BY bs.content -> 'must_know' DESC, b.date DESC, bs.rank LIMIT $3
        ) kept ORDER BY date, edition, rank
        """,
        *(lineage, date, limit),
    )
    return [Told(**row) for row in rows]
