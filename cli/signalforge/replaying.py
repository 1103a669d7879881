"""Sends dated items through the real services, one edition for each date."""

import asyncio
import contextlib
import datetime
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True)
class _Stored:
    """`Stack.until` would take a bare None for "not yet"."""

    edition: Edition | None
    """The one that holds a date's items, unless it has been published already."""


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
        # An open edition has a date only if a replay stored it ahead, and was then cut off.
        if edition.date or edition.close_requested_at:
            await stack.until(partial(_close, stack, edition))
            await see_through(edition)
    closed: Edition | None = None
    for date, own in replay_file.by_date(entries).items():
        async with _showing_progress(stack, lineage, date, len(own)):
            stored = await stack.until(partial(_store, stack, lineage, date, own))
        if stored.edition:
            if closed:
                await see_through(closed)
            closed = await stack.until(partial(_close, stack, stored.edition))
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
) -> _Stored:
    async with _locked(stack, lineage) as connection:
        for edition in await editions.unfinished(connection, lineage):
            # The commit of an earlier try may have gone through, although its answer was lost.
            if edition.date == date:
                return _Stored(edition)
            if edition.date:  # another replay's date must not share an edition with this one
                await _seal(connection, edition)
        before = await lineages.now(connection, lineage)
        await lineages.set_clock(connection, lineage, replay_file.clock_of(date))
        plan = await storage.store(connection, lineage, replay_file.SOURCE_ID, entries)
        if plan.versions:
            edition_id = await editions.date_open(connection, lineage, date)
            return _Stored(await editions.load(connection, edition_id))
        await lineages.set_clock(connection, lineage, before)
    return _Stored(None)


async def _close(stack: Stack, edition: Edition) -> Edition:
    async with _locked(stack, edition.lineage) as connection:
        if current := await editions.load(connection, edition.id):
            await _seal(connection, current)
    return edition


async def _seal(connection: Connection, edition: Edition) -> None:
    """The curator would do it too, but the next date's items must not have to wait for that."""
    if edition.state == "open":
        if not edition.close_requested_at:
            await editions.request_close(connection, edition.lineage)
        await editions.seal(connection, edition, datetime.UTC)


@contextlib.asynccontextmanager
async def _locked(stack: Stack, lineage: str) -> AsyncIterator[Connection]:
    """A transaction in which no other replay touches the lineage."""
    async with transaction(stack.pool) as connection:
        await connection.execute(
            "SELECT pg_advisory_xact_lock(hashtext('signalforge.replay'), hashtext($1))", lineage
        )
        yield connection
