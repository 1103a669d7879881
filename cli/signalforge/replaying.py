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
from signalforge_shared.database.connections import OUTAGES, Connection, transaction
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.domain.editions import Edition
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

    Each date is stored while the one before is being judged, which keeps the models busy. A replay
    that was cut off has either all of a date's items or none of them.
    """
    await lineages.create(stack.pool, lineage, overrides)
    count = 0

    async def see_through(edition: Edition) -> None:
        nonlocal count
        published(await closing.brief_of(stack, edition.id, f"{edition.date}: "))
        count += 1

    for edition in await editions.unfinished(stack.pool, lineage):
        if edition.date or edition.close_requested_at:
            await stack.until(partial(_close, stack, edition))
            await see_through(edition)
    closed: Edition | None = None
    for date, own in replay_file.by_date(entries).items():
        async with _showing_progress(stack, lineage, date, len(own)):
            stored = await stack.until(partial(_store, stack, lineage, date, own))
        for edition in stored:
            if closed:
                await see_through(closed)
            closed = await stack.until(partial(_close, stack, edition))
    if closed:
        await see_through(closed)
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


async def _store(
    stack: Stack, lineage: str, date: datetime.date, entries: Sequence[Entry]
) -> list[Edition]:
    """The edition that holds these items, unless it has been published already."""
    async with _sole_replay(stack, lineage) as connection:
        # The commit of an earlier try may have gone through, although its answer was lost.
        if unfinished := await _unfinished_of(connection, lineage, date):
            return unfinished
        before = await lineages.now(connection, lineage)
        await lineages.set_clock(connection, lineage, replay_file.clock_of(date))
        plan = await storage.store(connection, lineage, replay_file.SOURCE_ID, entries)
        if plan.versions:
            await editions.date_open(connection, lineage, date)
        else:
            await lineages.set_clock(connection, lineage, before)
        return await _unfinished_of(connection, lineage, date)


async def _close(stack: Stack, edition: Edition) -> Edition:
    """It is sealed at once, so that the next date's items begin another edition."""
    async with _sole_replay(stack, edition.lineage) as connection:
        current = await editions.load(connection, edition.id)
        if current and current.state == "open":
            await editions.request_close(connection, edition.lineage)
            await editions.seal(connection, edition, datetime.UTC)
    return edition


@contextlib.asynccontextmanager
async def _sole_replay(stack: Stack, lineage: str) -> AsyncIterator[Connection]:
    async with transaction(stack.pool) as connection:
        await connection.execute(
            "SELECT pg_advisory_xact_lock(hashtext('signalforge.replay'), hashtext($1))", lineage
        )
        yield connection


async def _unfinished_of(
    connection: Connection, lineage: str, date: datetime.date
) -> list[Edition]:
    return [each for each in await editions.unfinished(connection, lineage) if each.date == date][
        :1
    ]
