"""Loads what is known of some entries, and writes what they add."""

import asyncio
import datetime
import itertools
from collections import Counter
from collections.abc import Sequence

from signalforge_collector.entries import Entry
from signalforge_collector.intake import facts, marks, plan, progress
from signalforge_collector.intake.plan import Plan
from signalforge_collector.intake.stored import Stored
from signalforge_shared import addresses
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.items import Item
from signalforge_shared.events import ItemCollected
from signalforge_shared.store import editions, lineages, outbox

_IDS_IN_AN_EVENT = 500
_VERSIONS_A_STEP = 50


async def store(
    transaction: Connection,
    lineage: str,
    source_id: str,
    entries: Sequence[Entry],
    *,
    oldest: datetime.datetime | None = None,
) -> Plan:
    """Store what is new and announce it. Entries dated before `oldest` are skipped for good.

    Raises a unique violation if another source stores the same article at the same moment. Trying
    again then finds it.
    """
    dropped: Counter[str] = Counter()
    marked = marks.mark(source_id, plan.usable(entries, dropped))
    sighted = await _sighted(transaction, lineage, marked)
    stored = await _stored(transaction, lineage, marked, sighted)
    now = await lineages.now(transaction, lineage)
    planned = Plan(lineage, source_id, now, oldest, sighted, stored, dropped=dropped)
    planned.take(marked)

    if planned.versions:
        cut = await _cut_facts(transaction, planned)
        edition_id = await editions.hold_open(transaction, lineage)
        await _insert_items(transaction, lineage, edition_id, list(planned.new.values()))
        await add_versions(transaction, lineage, [item for item, _ in planned.versions], cut)
    if planned.amended:
        await _amend(transaction, list(planned.amended.values()))
    if planned.outdated:
        await transaction.execute(
            "INSERT INTO wanted_articles SELECT unnest($1::text[]), $2, $3 ON CONFLICT DO NOTHING",
            planned.outdated,
            lineage,
            source_id,
        )
    if planned.sightings:
        await transaction.execute(
            "INSERT INTO sightings SELECT $1, * FROM unnest($2::text[], $3::text[])",
            lineage,
            list(planned.sightings),
            list(planned.sightings.values()),
        )
    return planned


async def add_versions(
    transaction: Connection,
    lineage: str,
    items: Sequence[Item],
    cut: Sequence[Fact],
    *,
    reworded: bool = True,
) -> None:
    edition_id = await editions.hold_open(transaction, lineage)
    await transaction.executemany(
        "INSERT INTO item_versions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        [
            (
                i.id,
                i.version,
                lineage,
                edition_id,
                i.title.raw,
                i.text.raw,
                i.body.raw,
                reworded,
                i.seen_at,
            )
            for i in items
        ],
    )
    if cut:
        rows = [
            (
                f.id,
                lineage,
                f.item_id,
                f.version,
                f.value,
                f.unit,
                f.text.raw,
                f.time,
                f.source,
                f.span,
                f.series,
            )
            for f in cut
        ]
        await transaction.copy_records_to_table("facts", records=rows)
    waiting = iter(dict.fromkeys(item.id for item in items if reworded))
    while item_ids := tuple(itertools.islice(waiting, _IDS_IN_AN_EVENT)):
        await outbox.emit(transaction, ItemCollected(lineage=lineage, item_ids=item_ids))


async def _cut_facts(transaction: Connection, planned: Plan) -> list[Fact]:
    """This is most of the work, so it is where progress is counted."""

    def facts_of(versions: Sequence[tuple[Item, Entry]]) -> list[Fact]:
        return [fact for item, entry in versions for fact in facts.of(item, entry.readings)]

    cut: list[Fact] = []
    total = len(planned.versions)
    for start in range(0, total, _VERSIONS_A_STEP):
        end = min(start + _VERSIONS_A_STEP, total)
        cut += await asyncio.to_thread(facts_of, planned.versions[start:end])
        if total > _VERSIONS_A_STEP:
            await progress.report(transaction, planned.lineage, end, total)
    return cut


async def _sighted(
    transaction: Connection, lineage: str, marked: Sequence[marks.Marked]
) -> dict[str, str | None]:
    rows = await transaction.fetch(
        "SELECT mark, item_id FROM sightings WHERE lineage = $1 AND mark = ANY($2)",
        lineage,
        [mark for each in marked for mark in (*each.marks, each.wording_mark)],
    )
    return {row["mark"]: row["item_id"] for row in rows}


async def _stored(
    transaction: Connection,
    lineage: str,
    marked: Sequence[marks.Marked],
    sighted: dict[str, str | None],
) -> dict[str, Stored]:
    rows = await transaction.fetch(
        """
        WITH wanted AS (
            SELECT unnest($2::text[]) AS id
            UNION SELECT i.id FROM unnest($3::text[]) a
                  JOIN items i ON i.lineage = $1 AND split_part(i.address, '#', 1) = a AND i.sole
            UNION SELECT i.id FROM unnest($4::text[]) u
                  JOIN items i ON i.lineage = $1 AND i.url = u AND i.to_reread
        )
        SELECT i.*, v.version, v.title, v.text, v.body, v.seen_at
        FROM wanted JOIN items i USING (id) JOIN item_versions v ON v.item_id = i.id
        ORDER BY v.version
        """,
        lineage,
        set(sighted.values()),
        {addresses.page_of(each.address) for each in marked if each.sole},
        {(each.entry.served or each.entry).url for each in marked if not each.entry.exact_id}
        - {""},
    )
    stored: dict[str, Stored] = {}
    for row in rows:
        earlier = stored[row["id"]].wordings if row["id"] in stored else set()
        stored[row["id"]] = Stored(
            Item.model_validate(dict(row)),
            source_id=row["source_id"],
            external_id=row["external_id"],
            address=row["address"],
            sole=row["sole"],
            secondhand=row["secondhand"],
            to_reread=row["to_reread"],
            wordings=earlier | {marks.wording_key(row["title"], row["text"])},
        )
    return stored


async def _insert_items(
    transaction: Connection, lineage: str, edition_id: int, new: Sequence[Stored]
) -> None:
    rows = []
    for each in new:
        item = each.item
        identity = (each.source_id, each.external_id, item.url, each.address, each.sole)
        standing = (each.secondhand, item.publisher, item.aggregator, item.firsthand)
        rest = (item.series, item.routine, item.lang, item.published, item.discussions)
        rows.append((item.id, lineage, edition_id, *identity, *standing, *rest))
    await transaction.executemany(
        """
        INSERT INTO items (
            id, lineage, edition_id, source_id, external_id, url, address, sole, secondhand,
            publisher, aggregator, firsthand, series, routine, lang, published, discussions
        )
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
        """,
        rows,
    )


async def _amend(transaction: Connection, amended: Sequence[Stored]) -> None:
    await transaction.executemany(
        """
        UPDATE items SET source_id = $2, url = $3, address = $4, secondhand = $5, to_reread = $7,
            -- Another source may have added a thread since this one was read.
            discussions = discussions
                || ARRAY(SELECT t FROM unnest($6::text[]) t WHERE t <> ALL(discussions))
        WHERE id = $1
        """,
        [
            (
                e.item.id,
                e.source_id,
                e.item.url,
                e.address,
                e.secondhand,
                e.item.discussions,
                e.to_reread,
            )
            for e in amended
        ],
    )
