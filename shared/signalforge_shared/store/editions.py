"""Opening, closing and sealing editions."""

import datetime

from signalforge_shared.database.connections import Connection, Database
from signalforge_shared.domain.editions import Edition
from signalforge_shared.events import CloseRequested
from signalforge_shared.store import lineages, outbox


async def hold_open(transaction: Connection, lineage: str) -> int:
    """Return the open edition's id. It cannot be sealed until the transaction ends."""
    edition_id: int | None = await transaction.fetchval("SELECT hold_open_edition($1)", lineage)
    if edition_id is None:
        raise lineages.UnknownLineageError(lineage)
    return edition_id


async def request_close(
    transaction: Connection, lineage: str, date: datetime.date | None = None
) -> int:
    """Ask the curator to close the open edition, and return its id. A `date` replaces today's."""
    edition_id = await hold_open(transaction, lineage)
    await transaction.execute(
        """
        UPDATE editions
        SET close_requested_at = coalesce(close_requested_at, now()), date = coalesce($2, date)
        WHERE id = $1
        """,
        edition_id,
        date,
    )
    await outbox.emit(transaction, CloseRequested(lineage=lineage, edition_id=edition_id))
    return edition_id


async def date_open(transaction: Connection, lineage: str, date: datetime.date) -> int:
    """Name the open edition's date ahead of its close, and return its id."""
    edition_id = await hold_open(transaction, lineage)
    await transaction.execute("UPDATE editions SET date = $2 WHERE id = $1", edition_id, date)
    return edition_id


async def seal(transaction: Connection, edition: Edition, zone: datetime.tzinfo) -> None:
    """Wait for the items that are being stored, then send later ones to the next edition."""
    await transaction.execute(
        "SELECT pg_advisory_xact_lock(hashtext('signalforge.edition'), hashtext($1))",
        edition.lineage,
    )
    now = await lineages.now(transaction, edition.lineage)
    await transaction.execute(
        """
        UPDATE editions SET state = 'sealed', sealed_at = $2, date = coalesce(
            date,
            -- After a move westward the local date can fall back, by two days at most. Briefs are
            -- ordered by date, so this one becomes a further edition of the date already reached.
            (SELECT max(date) FROM editions
             WHERE lineage = $4 AND id < $1 AND date BETWEEN $3 AND $3::date + 2),
            $3
        )
        WHERE id = $1 AND state = 'open'
        """,
        edition.id,
        now,
        now.astimezone(zone).date(),
        edition.lineage,
    )


async def load(database: Database, edition_id: int) -> Edition | None:
    row = await database.fetchrow("SELECT * FROM editions WHERE id = $1", edition_id)
    return Edition.model_validate(dict(row)) if row else None


async def unfinished(database: Database, lineage: str | None = None) -> list[Edition]:
    """The editions that are neither published nor failed, oldest first."""
    rows = await database.fetch(
        """
        SELECT * FROM editions
        WHERE state IN ('open', 'sealed', 'frozen') AND ($1::text IS NULL OR lineage = $1)
        ORDER BY id
        """,
        lineage,
    )
    return [Edition.model_validate(dict(row)) for row in rows]


async def has_news(database: Database, lineage: str) -> bool:
    """Whether there is wording to judge, a story newly marked as missed, or something that the last
    edition could not finish."""
    return bool(
        await database.fetchval(
            """
            SELECT EXISTS (SELECT FROM editions e, waiting_items(e.id) WHERE lineage = $1 AND state = 'open')
                OR EXISTS (
                    SELECT FROM editions e JOIN decisions d ON d.edition_id = e.id
                    WHERE e.lineage = $1 AND e.state = 'open'
                )
                OR EXISTS (
                    SELECT FROM feedback WHERE lineage = $1 AND verdict = 'missed'
                      AND given_at > (SELECT max(close_requested_at) FROM editions WHERE lineage = $1)
                )
                OR (
                    SELECT state = 'failed' OR EXISTS (
                        SELECT FROM decisions WHERE edition_id = e.id AND outcome = 'failed'
                    )
                    FROM editions e WHERE lineage = $1 AND state <> 'open' ORDER BY id DESC LIMIT 1
                )
            """,
            lineage,
        )
    )
