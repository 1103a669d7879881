"""What is stored of an edition on its way to being frozen."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from signalforge_curator.selecting.listing import Listed
from signalforge_shared.database.connections import Connection, Database
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.materials import Counts, Materials
from signalforge_shared.events import StoryDecided
from signalforge_shared.store import outbox
from signalforge_shared.untrusted import printable

_EDITIONS_REMEMBERED = 100


@dataclass(frozen=True)
class Tally:
    counts: Counts
    judges: list[str]
    policies: str | None


@dataclass(frozen=True)
class Notice:
    """Something that went wrong while an edition was being decided."""

    code: str
    subject: str
    cause: str


async def before(database: Database, edition: Edition) -> list[tuple[int, bool]]:
    """Each earlier edition and whether it was published, the newest first."""
    rows = await database.fetch(
        "SELECT id, state FROM editions WHERE lineage = $1 AND id < $2 ORDER BY id DESC LIMIT $3",
        edition.lineage,
        edition.id,
        _EDITIONS_REMEMBERED,
    )
    return [(row["id"], row["state"] == "published") for row in rows]


async def last_close(database: Database, lineage: str) -> datetime.datetime | None:
    last: datetime.datetime | None = await database.fetchval(
        "SELECT max(close_requested_at) FROM editions WHERE lineage = $1", lineage
    )
    return last


async def visited_and_answered(
    database: Database, lineage: str, source_ids: Sequence[str]
) -> tuple[int, int]:
    """How many of these sources are not due a visit, and how many have ever answered."""
    row = await database.fetchrow(
        """
        SELECT count(*) FILTER (WHERE requested_at IS NULL AND next_try_at > now()) AS visited,
               count(last_success_at) AS answered
        FROM sources WHERE lineage = $1 AND id = ANY($2)
        """,
        lineage,
        source_ids,
    )
    assert row
    return row["visited"], row["answered"]


async def tally(database: Database, edition_id: int) -> Tally:
    row = await database.fetchrow(
        """
        SELECT count(DISTINCT item_id) AS items, count(*) FILTER (WHERE outcome = 'failed') AS failed,
               array_agg(DISTINCT judge) FILTER (WHERE outcome <> 'failed') AS judges,
               string_agg(DISTINCT policy_version, ' ') AS policies,
               (SELECT count(DISTINCT story_id) FROM story_entries WHERE edition_id = $1) AS stories,
               (SELECT count(*) FROM story_entries
                WHERE edition_id = $1 AND change_type = 'NO_MATERIAL_CHANGE') AS repeats
        FROM decisions WHERE edition_id = $1
        """,
        edition_id,
    )
    assert row
    return Tally(Counts.model_validate(dict(row)), row["judges"] or [], row["policies"])


async def notices(database: Database, edition_id: int) -> list[Notice]:
    rows = await database.fetch(
        "SELECT code, subject, cause FROM notices WHERE edition_id = $1 ORDER BY code, subject",
        edition_id,
    )
    return [Notice(**row) for row in rows]


async def add_notice(database: Database, edition: Edition, notice: Notice) -> None:
    """Have the edition's brief say that something fell short."""
    await database.execute(
        """
        INSERT INTO notices (edition_id, lineage, code, subject, cause) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT DO NOTHING
        """,
        *(edition.id, edition.lineage, notice.code, notice.subject, printable(notice.cause)),
    )


async def freeze(transaction: Connection, materials: Materials, listed: Sequence[Listed]) -> None:
    edition_id, lineage = materials.edition_id, materials.lineage
    await transaction.executemany(
        """
        INSERT INTO edition_stories (
            edition_id, lineage, rank, story_id, score, change_type, title, url, items, publishers,
            reasons, held_back, item_ids, score_parts, cut_off
        )
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
        """,
        [
            (
                *(edition_id, lineage, rank, each.story_id, each.score, each.change_type),
                *(each.title, each.url, each.items, each.publishers),
                *(each.reasons, each.held_back),
                *(each.item_ids, each.score_parts, each.cut_off),
            )
            for rank, each in enumerate(listed, 1)
        ],
    )
    await transaction.execute(
        "INSERT INTO materials (edition_id, lineage, content) VALUES ($1, $2, $3)",
        edition_id,
        lineage,
        materials,
    )
    await transaction.execute("UPDATE editions SET state = 'frozen' WHERE id = $1", edition_id)
    await outbox.emit(
        transaction, StoryDecided(lineage=lineage, edition_id=edition_id, materials_id=edition_id)
    )
