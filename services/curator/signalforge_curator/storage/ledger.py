"""Reading and appending to the ledger."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from signalforge_curator.ledger import developments
from signalforge_curator.ledger.decisions import Signature
from signalforge_curator.ledger.verdicts import Verdict
from signalforge_curator.matching.matches import Place
from signalforge_shared.database.connections import Connection, Database
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import Candidate, LedgerEntry
from signalforge_shared.events import StoryDecided
from signalforge_shared.store import outbox
from signalforge_shared.text import statements


async def changes_of(database: Database, story_ids: Iterable[str]) -> dict[str, list[LedgerEntry]]:
    """The entries that record each story's developments, oldest first."""
    rows = await database.fetch(
        """
        SELECT id, story_id, edition_id, change_type, what_is_new, item_id, version, quote,
               compared_with, importance, confidence, judge
        FROM story_entries
        WHERE story_id = ANY($1) AND change_type <> 'NO_MATERIAL_CHANGE' ORDER BY id
        """,
        list(story_ids),
    )
    changes = defaultdict(list)
    for row in rows:
        changes[row["story_id"]].append(LedgerEntry.model_validate(dict(row)))
    return changes


async def append(
    transaction: Connection,
    edition: Edition,
    signature: Signature,
    verdicts: Sequence[Verdict],
    places: Mapping[str, Place],
    candidates: Mapping[str, Sequence[Candidate]],
) -> None:
    placed = [verdict for verdict in verdicts if verdict.story_id]
    await _place(transaction, edition, placed)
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
                *(edition.lineage, edition.id, v.item.id, v.item.version),
                *("story" if v.story_id else "noise", v.story_id, v.reason, candidates[v.item.id]),
                *(signature.judge, signature.policy_version, signature.interests_version),
            )
            for v in verdicts
        ],
    )
    entry_ids = await _append_entries(transaction, edition, signature.judge, placed)
    entries = [(each, places[each.item.id], entry_ids[each.item.id]) for each in placed]
    await transaction.executemany(
        "INSERT INTO developments (id, lineage, entry_id) VALUES ($1, $2, $3)",
        [
            (place.development_id, edition.lineage, entry_id)
            for verdict, place, entry_id in entries
            if place.development_id == developments.id_of(verdict)
        ],
    )
    await transaction.executemany(
        """
        INSERT INTO development_items (entry_id, lineage, development_id, reports)
        VALUES ($1, $2, $3, $4)
        """,
        [(entry_id, edition.lineage, p.development_id, p.reports) for _, p, entry_id in entries],
    )
    story_ids = tuple(dict.fromkeys(place.story_id for _, place, _ in entries))
    decided = StoryDecided(lineage=edition.lineage, edition_id=edition.id, story_ids=story_ids)
    await outbox.emit(transaction, decided)


async def _place(transaction: Connection, edition: Edition, placed: Sequence[Verdict]) -> None:
    titles = {
        v.item.id: statements.headline(v.item.title.raw).text for v in placed if v.opens_story
    }
    await transaction.executemany(
        """
        INSERT INTO stories (id, lineage, edition_id, title, key_names, survivor_id)
        VALUES ($1, $2, $3, $4, $5, $1)
        """,
        [
            (v.story_id, edition.lineage, edition.id, titles[v.item.id], v.key_names)
            for v in placed
            if v.opens_story
        ],
    )
    await transaction.executemany(
        "UPDATE stories SET key_names = $2 WHERE id = $1",
        [(v.story_id, v.key_names) for v in placed if v.key_names and not v.opens_story],
    )
    await transaction.executemany(
        """
        INSERT INTO placements (item_id, lineage, story_id) VALUES ($1, $2, $3)
        ON CONFLICT DO NOTHING
        """,
        [(v.item.id, edition.lineage, v.story_id) for v in placed],
    )


async def _append_entries(
    transaction: Connection, edition: Edition, judge: str, placed: Sequence[Verdict]
) -> dict[str, int]:
    """Return the id of each item's entry. Ids are drawn first, as entries refer to each other."""
    known = await changes_of(transaction, {v.story_id or "" for v in placed if not v.opens_story})
    latest = {story_id: changes[-1].id for story_id, changes in known.items()}
    numbers = await transaction.fetch(
        "SELECT nextval('ledger_entries_id_seq') FROM generate_series(1, $1) ORDER BY 1",
        len(placed),
    )
    rows, entry_ids = [], {}
    for (number,), verdict in zip(numbers, placed, strict=True):
        finding, item, story_id = verdict.finding, verdict.item, verdict.story_id
        assert finding and story_id
        rows.append(
            (
                *(number, edition.lineage, edition.id, story_id),
                *(finding.change_type, finding.what_is_new.raw),
                *(item.id, item.version, finding.quote.raw),
                *(latest.get(story_id), finding.importance, finding.confidence, judge),
            )
        )
        entry_ids[item.id] = number
        if verdict.opens_development:
            latest[story_id] = number
    await transaction.executemany(
        """
        INSERT INTO ledger_entries (
            id, lineage, edition_id, story_id, change_type, what_is_new, item_id, version, quote,
            compared_with, importance, confidence, judge
        )
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
        """,
        rows,
    )
    return entry_ids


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
