"""An item's text, for showing a quote in its place, and the items that wait for the next brief."""

from pydantic import AwareDatetime

from signalforge_reader.queries import paging
from signalforge_reader.queries.paging import Page
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.record import Record
from signalforge_shared.store import items
from signalforge_shared.untrusted import Untrusted


class Arrival(Record):
    item_id: str
    position: int
    title: Untrusted
    url: str
    publisher: str
    seen_at: AwareDatetime


async def load(
    database: Database, lineage: str, item_id: str, version: int, *, unpublished: bool
) -> Item | None:
    cited = unpublished or await database.fetchval(
        """
        SELECT true FROM decisions d JOIN stories s ON s.id = d.story_id
        JOIN stories alias ON alias.survivor_id = s.survivor_id
        JOIN brief_stories bs ON bs.story_id = alias.id
        WHERE d.item_id = $1 AND bs.content -> 'sources' @> $2 LIMIT 1
        """,
        item_id,
        [{"item_id": item_id}],
    )
    found = await items.load(database, lineage, [(item_id, version)]) if cited else []
    return found[0] if found else None


async def inbox(database: Database, lineage: str, before: int | None, limit: int) -> Page[Arrival]:
    rows = await database.fetch(
        """
        SELECT i.id AS item_id, i.position, v.title, i.url, i.publisher, v.seen_at
        FROM (
            SELECT * FROM items
            WHERE edition_id = (SELECT id FROM editions WHERE lineage = $1 AND state = 'open')
              AND ($2::bigint IS NULL OR position < $2)
            ORDER BY position DESC LIMIT $3
        ) i JOIN item_versions v ON (v.item_id, v.version) = (i.id, 1) ORDER BY i.position DESC
        """,
        *(lineage, before, limit + 1),
    )
    return paging.cut([Arrival(**row) for row in rows], limit, lambda arrival: arrival.position)
