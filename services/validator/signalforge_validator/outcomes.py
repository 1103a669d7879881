"""The three ends of a draft, each committed with its event."""

from collections.abc import Sequence

from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.domain.drafts import Fault, Submission
from signalforge_shared.domain.materials import Materials
from signalforge_shared.events import BriefPublished, BriefRejected, EditionFailed
from signalforge_shared.rendering import briefs
from signalforge_shared.store import lineages, outbox


async def publish(
    transaction: Connection, materials: Materials, draft_id: int, submission: Submission
) -> None:
    lineage, edition_id = materials.lineage, materials.edition_id
    number = await transaction.fetchval(
        "SELECT count(*) + 1 FROM briefs WHERE lineage = $1 AND date = $2", lineage, materials.date
    )
    now = await lineages.now(transaction, lineage, edition_id)
    brief = briefs.render(submission, materials, number, now)
    await transaction.execute(
        "INSERT INTO briefs VALUES ($1, $2, $3, $4, $5, $6)",
        *(edition_id, lineage, draft_id, brief.date, number, brief),
    )
    await transaction.executemany(
        "INSERT INTO brief_stories VALUES ($1, $2, $3, $4, $5)",
        [
            (edition_id, story.story_id, lineage, rank, story)
            for rank, story in enumerate(brief.stories, 1)
        ],
    )
    await _note_told(transaction, brief, materials)
    await transaction.execute("SELECT index_for_search($1)", edition_id)
    await transaction.execute("UPDATE editions SET state = 'published' WHERE id = $1", edition_id)
    await outbox.emit(transaction, BriefPublished(lineage=lineage, edition_id=edition_id))


async def reject(
    transaction: Connection, materials: Materials, draft_id: int, faults: Sequence[Fault]
) -> None:
    await transaction.execute(
        "INSERT INTO rejections VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        draft_id,
        materials.lineage,
        faults,
    )
    await outbox.emit(transaction, BriefRejected(lineage=materials.lineage, draft_id=draft_id))


async def fail(transaction: Connection, materials: Materials, cause: str) -> None:
    await transaction.execute(
        "UPDATE editions SET state = 'failed', failure = $2 WHERE id = $1",
        materials.edition_id,
        cause,
    )
    await outbox.emit(
        transaction, EditionFailed(lineage=materials.lineage, edition_id=materials.edition_id)
    )


async def _note_told(transaction: Connection, brief: Brief, materials: Materials) -> None:
    """Each story's headlined development is told, and any other of which a report is cited."""
    offered = {story.story_id: story for story in materials.stories}
    told = [offered[story.story_id] for story in brief.stories]
    changes = [entry for story in told for entry in story.changes]
    claims = [claim for story in brief.stories for claim in (story.headline, *story.claims)]
    cited = {citation.item_id for claim in claims for citation in claim.citations}
    cited |= {story.item_ids[0] for story in told}
    await transaction.execute(
        """
        INSERT INTO told_developments (development_id, edition_id, lineage)
        SELECT development_id, $1::bigint, lineage FROM development_items WHERE entry_id = ANY($2)
        UNION
        SELECT development_id, $1, offered.lineage
        FROM development_items offered
        JOIN development_items report USING (development_id)
        JOIN ledger_entries entry ON entry.id = report.entry_id
        WHERE offered.entry_id = ANY($3) AND report.reports AND entry.item_id = ANY($4)
        """,
        materials.edition_id,
        [entry.id for entry in changes if entry.item_id in cited],
        [entry.id for entry in changes],
        list(cited),
    )
