"""Sends dated items through the real services, one edition for each date."""

import asyncio
import contextlib
import datetime
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from functools import partial
from typing import Any

from signalforge import closing, terminal
from signalforge.stack import Stack
from signalforge_collector import replay_file
from signalforge_collector.entries import Entry
from signalforge_collector.intake import progress, storage
from signalforge_shared.database.connections import OUTAGES, transaction
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.errors import BadInputError
from signalforge_shared.store import editions, lineages

_SECONDS_BETWEEN_LOOKS = 0.25


def require_own_lineage(lineage: str) -> None:
    if lineage == lineages.DEFAULT:
        raise BadInputError(
            "A replay moves its lineage's clock, so give it another than `default`."
        )


async def replay(
    stack: Stack,
    entries: Sequence[Entry],
    lineage: str,
    *,
    overrides: Mapping[str, Any] | None = None,
    published: Callable[[Brief], None] = lambda brief: None,
) -> int:
    """Return how many briefs were published. What the lineage already holds is skipped.

    A date's items and the request to close it commit together, so a replay that was cut off has
    either all of a date or none of it.
    """
    await lineages.create(stack.pool, lineage, overrides)
    count = 0

    async def see_through(edition_id: int, label: str) -> None:
        nonlocal count
        published(await closing.brief_of(stack, edition_id, label))
        count += 1

    for edition in await editions.unfinished(stack.pool, lineage):
        if edition.close_requested_at:
            await see_through(edition.id, f"{edition.date}: ")
    for date, own in replay_file.by_date(entries).items():
        async with _showing_progress(stack, lineage, date, len(own)):
            edition_id = await stack.until(partial(_send, stack, lineage, date, own))
        if edition_id:
            await see_through(edition_id, f"{date}: ")
    return count


@contextlib.asynccontextmanager
async def _showing_progress(
    stack: Stack, lineage: str, date: datetime.date, count: int
) -> AsyncIterator[None]:
    async def follow() -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            with contextlib.suppress(*OUTAGES):
                done, total = await progress.read(stack.pool, lineage)
                if total:
                    line.update(f"{date}: Storing {done:,} of {total:,} items")

    with terminal.Progress() as line:
        line.update(f"{date}: Storing {terminal.count(count, 'item')}")
        following = asyncio.create_task(follow())
        try:
            yield
        finally:
            following.cancel()


async def _send(stack: Stack, lineage: str, date: datetime.date, entries: Sequence[Entry]) -> int:
    """The edition that holds these items, or 0 if it has been published already."""
    async with transaction(stack.pool) as connection:
        await connection.execute(
            "SELECT pg_advisory_xact_lock(hashtext('signalforge.replay'), hashtext($1))", lineage
        )
        # The commit of an earlier try may have gone through, although its answer was lost.
        if unfinished := [
            e for e in await editions.unfinished(connection, lineage) if e.date == date
        ]:
            return unfinished[0].id
        before = await lineages.now(connection, lineage)
        await lineages.set_clock(connection, lineage, replay_file.clock_of(date))
        plan = await storage.store(connection, lineage, replay_file.SOURCE_ID, entries)
        if plan.versions:
            return await editions.request_close(connection, lineage, date)
        await lineages.set_clock(connection, lineage, before)
    return 0
