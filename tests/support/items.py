"""Invented items, for tests that start after the collector."""

import datetime

from signalforge_shared import ids
from signalforge_shared.database.connections import transaction
from signalforge_shared.domain.items import Item
from signalforge_shared.store import editions

NOON = datetime.datetime(2031, 3, 4, 12, tzinfo=datetime.UTC)


def make_item(title, text="", *, publisher="harbour-times.example", lineage="default", **fields):
    item_id = ids.derive("i", lineage, publisher, title, text)
    defaults = {
        "id": item_id,
        "url": f"https://{publisher}/{item_id}",
        "published": NOON,
        "seen_at": NOON,
    }
    return Item(title=title, text=text, publisher=publisher, **defaults | fields)


async def store_items(pool, items, *, facts=(), lineage="default"):
    """Put items into the open edition without announcing them, and return the edition's id."""
    async with transaction(pool) as connection:
        edition_id = await editions.hold_open(connection, lineage)
        for item in items:
            await connection.execute(
                """
                INSERT INTO items (id, lineage, edition_id, source_id, external_id, url, publisher,
                                   aggregator, lang, published)
                VALUES ($1, $2, $3, 'test', $1, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING
                """,
                *(item.id, lineage, edition_id, item.url, item.publisher),
                *(item.aggregator, item.lang, item.published),
            )
            await connection.execute(
                """
                INSERT INTO item_versions (item_id, version, lineage, edition_id, title, text, body,
                                           seen_at)
                VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
                """,
                *(item.id, item.version, lineage, edition_id),
                *(item.title.raw, item.text.raw, item.body.raw, item.seen_at),
            )
        for fact in facts:
            await connection.execute(
                """
                INSERT INTO facts (id, lineage, item_id, version, value, unit, text, time, source,
                                   span, series)
                VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
                """,
                *(fact.id, lineage, fact.item_id, fact.version, fact.value, fact.unit),
                *(fact.text.raw, fact.time, fact.source, fact.span, fact.series),
            )
    return edition_id
