"""Following an edition from the request to close it until its brief is published."""

import datetime
from collections.abc import Sequence

from signalforge import terminal
from signalforge.stack import Stack
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.domain.sources import SourceHealth
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.store import briefs, parking

_LISTED = 20
_STANDING = """
    SELECT e.state, e.failure,
           (SELECT count(*) FROM items WHERE edition_id = e.id) AS items,
           (SELECT count(*) FROM decisions WHERE edition_id = e.id) AS decided,
           (SELECT service || ' (' || error || ')' FROM parked_events
            -- An item that cannot be decided is failed at the deadline, and holds nothing up.
            WHERE lineage = e.lineage AND parked_at > $2 AND subject NOT LIKE '%collect%'
            LIMIT 1) AS parked
    FROM editions e WHERE id = $1
"""
_PARKED_BEFORE = """
    SELECT p.id FROM parked_events p JOIN editions e USING (lineage)
    WHERE e.id = $1 AND p.parked_at <= $2 AND p.subject NOT LIKE '%collect%'
"""


class EditionFailedError(SignalForgeError):
    """No valid draft could be had. The edition's changes carry forward."""


async def brief_of(stack: Stack, edition_id: int, label: str = "") -> Brief:
    """Wait for the brief, showing how far the edition has come after `label`."""
    began = datetime.datetime.now(datetime.UTC)

    async def unpark() -> int:
        """Whoever asks again has probably removed the cause, and should not wait out its rest."""
        parked = await stack.pool.fetch(_PARKED_BEFORE, edition_id, began)
        return await parking.release(stack.pool, [row["id"] for row in parked], retry=True)

    async def look() -> Brief | None:
        edition = await stack.pool.fetchrow(_STANDING, edition_id, began)
        if edition is None:
            raise SignalForgeError("The lineage was removed before its brief was published.")
        if edition["state"] == "published":
            return await briefs.of_edition(stack.pool, edition_id)
        if edition["state"] == "failed":
            raise EditionFailedError(
                f"{label}No brief could be published: {edition['failure'].rstrip('.')}. "
                "The edition's changes carry forward to the next one."
            )
        if edition["parked"]:
            raise SignalForgeError(
                f"{label}The edition is stuck in the {edition['parked']}. "
                "Nothing is lost: run the command again once the cause is gone."
            )
        if edition["decided"] < edition["items"]:
            progress.update(f"{label}Judging {edition['decided']:,} of {edition['items']:,} items")
        else:
            progress.update(f"{label}Writing the brief")
        return None

    await stack.until(unpark)
    with terminal.Progress() as progress:
        return await stack.until(look)


def summary(brief: Brief) -> str:
    items = terminal.count(brief.counts.items, "item")
    return f"{items}, {terminal.count(len(brief.stories), 'story', 'stories')} in the brief"


def source_failures(health: Sequence[SourceHealth]) -> str:
    lines = [f"  {source.name.raw}: {source.error.raw}" for source in health if source.error]
    more = [f"  And {len(lines) - _LISTED} more: see `signalforge status`."] * (
        len(lines) > _LISTED
    )
    return "\n".join([*lines[:_LISTED], *more])
