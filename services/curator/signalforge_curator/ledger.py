"""Reading and appending to the ledger."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from signalforge_curator.judge import Signature
from signalforge_curator.verdicts import Verdict
from signalforge_shared.database.connections import Connection, Database
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import Candidate, ChangeType, LedgerEntry
from signalforge_shared.events import StoryDecided
from signalforge_shared.store import outbox
from signalforge_shared.text import statements


async def changes_of(database: Database, story_ids: Iterable[str]) -> dict[str, list[LedgerEntry]]:
    """Each story's material entries, oldest first."""
    rows = await database.fetch(
        """
        SELECT * FROM story_entries
        WHERE story_id = ANY($1) AND change_type <> 'NO_MATERIAL_CHANGE' ORDER BY id
        """,
        list(story_ids),
    )
    changes = defaultdict(list)
    for row in rows:
        changes[row["story_id"]].append(LedgerEntry.model_validate(dict(row)))
    return changes


async def survivors(database: Database, lineage: str, references: Iterable[str]) -> dict[str, str]:
    """The story that each id means now, be it a story's or a decided item's."""
    rows = await database.fetch(
        """
        SELECT id, survivor_id FROM stories WHERE id = ANY($2) AND lineage = $1
        UNION ALL
        SELECT item_id, story_id FROM placements WHERE item_id = ANY($2) AND lineage = $1
        """,
        lineage,
        list(references),
    )
    return {row["id"]: row["survivor_id"] for row in rows}


async def append(
    transaction: Connection,
    edition: Edition,
    signature: Signature,
    verdicts: Sequence[Verdict],
    candidates: Mapping[str, Sequence[Candidate]],
) -> None:
    where = (edition.lineage, edition.id)
    placed = [verdict for verdict in verdicts if verdict.story_id]
    await transaction.executemany(
        "INSERT INTO stories VALUES ($1, $2, $3, $4, $5, $1)",
        [
            (v.story_id, *where, statements.headline(v.item.title.raw).text, v.key_names)
            for v in placed
            if v.opens
        ],
    )
    await transaction.executemany(
        "UPDATE stories SET key_names = $2 WHERE id = $1",
        [(v.story_id, v.key_names) for v in placed if v.key_names and not v.opens],
    )
    await transaction.executemany(
        "INSERT INTO placements VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        [(v.item.id, edition.lineage, v.story_id) for v in placed],
    )
    await transaction.executemany(
        """
        INSERT INTO decisions (
            lineage, edition_id, item_id, version, outcome, story_id, reason, candidates,
            judge, policy_version, interests_version
        )
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
        """,
        [
            (
                *(*where, v.item.id, v.item.version, "story" if v.story_id else "noise"),
                *(v.story_id, v.reason, candidates[v.item.id]),
                *(signature.judge, signature.policy_version, signature.interests_version),
            )
            for v in verdicts
        ],
    )
    await _append_entries(transaction, edition, signature, placed)
    story_ids = tuple(dict.fromkeys(filter(None, (verdict.story_id for verdict in placed))))
    decided = StoryDecided(lineage=edition.lineage, edition_id=edition.id, story_ids=story_ids)
    await outbox.emit(transaction, decided)


async def _append_entries(
    transaction: Connection, edition: Edition, signature: Signature, placed: Sequence[Verdict]
) -> None:
    known = await changes_of(transaction, {v.story_id or "" for v in placed if not v.opens})
    latest = {story_id: changes[-1].id for story_id, changes in known.items()}
    numbers = await transaction.fetch(
        "SELECT nextval('ledger_entries_id_seq') FROM generate_series(1, $1) ORDER BY 1",
        len(placed),
    )
    rows = []
    for (number,), verdict in zip(numbers, placed, strict=True):
        finding, item = verdict.finding, verdict.item
        assert finding
        assert verdict.story_id
        where = (number, edition.lineage, edition.id, verdict.story_id)
        what = (
            finding.change_type,
            finding.what_is_new.raw,
            item.id,
            item.version,
            finding.quote.raw,
        )
        weighing = (latest.get(verdict.story_id), finding.importance, finding.confidence)
        rows.append((*where, *what, *weighing, signature.judge))
        if finding.change_type != ChangeType.NO_MATERIAL_CHANGE:
            latest[verdict.story_id] = number
    await transaction.executemany(
        "INSERT INTO ledger_entries VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
        rows,
    )


async def record_failures(
    database: Database, edition: Edition, items: Iterable[Item], cause: str
) -> None:
    await database.executemany(
        """
        INSERT INTO decisions (lineage, edition_id, item_id, version, outcome, judge, reason)
        VALUES ($1, $2, $3, $4, 'failed', 'none', $5)
        """,
        [(edition.lineage, edition.id, item.id, item.version, cause) for item in items],
    )
