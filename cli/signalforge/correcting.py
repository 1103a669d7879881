"""A pen for a command, which waits for the curator to finish writing."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from signalforge import terminal
from signalforge_shared.correcting.pen import Pen
from signalforge_shared.database.connections import Pool
from signalforge_shared.store import lineages


@contextlib.asynccontextmanager
async def pen(pool: Pool, lineage: str) -> AsyncIterator[Pen]:
    """One transaction as the lineage's only writer."""
    async with pool.acquire() as connection:
        with terminal.Progress() as progress:
            while not await lineages.try_writing(connection, lineage):
                progress.update("Waiting for the curator to finish its page")
                await asyncio.sleep(0.5)
        async with connection.transaction():
            yield Pen(connection, lineage)
