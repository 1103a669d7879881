"""Connections that speak JSON, with the driver's failures put into words."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, TypeAlias

import asyncpg
import pydantic_core
from asyncpg.pool import PoolConnectionProxy

from signalforge_shared.errors import SignalForgeError

if TYPE_CHECKING:  # asyncpg's classes are generic only in its stubs
    Pool: TypeAlias = asyncpg.Pool[asyncpg.Record]
    Connection: TypeAlias = asyncpg.Connection[asyncpg.Record] | PoolConnectionProxy[asyncpg.Record]
else:
    Pool = asyncpg.Pool
    Connection = asyncpg.Connection | PoolConnectionProxy

# What a function takes when one statement is all it runs.
Database: TypeAlias = Pool | Connection

# What the driver raises while the server is away, restarting or out of space. Only the first three
# can have no other cause.
SURE_OUTAGES = (
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.DiskFullError,
)
OUTAGES = (
    *SURE_OUTAGES,
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,  # from an idle connection that the server said goodbye on
)

_SPARE_CONNECTION_SECONDS = 20  # each is a process of the server's, of 3 to 12 MB

# Our statements are short: compiling one costs more than it could save.
_SERVER_SETTINGS = {"timezone": "UTC", "jit": "off"}


@asynccontextmanager
async def open_pool(url: str, *, size: int = 6) -> AsyncIterator[Pool]:
    with _explained():
        pool = await asyncpg.create_pool(
            url,
            min_size=0,
            max_size=size,
            init=_speak_json,
            max_inactive_connection_lifetime=_SPARE_CONNECTION_SECONDS,
            server_settings=_SERVER_SETTINGS,
        )
    try:
        with _explained():
            await pool.execute("SELECT")  # the pool connects only at its first use
        yield pool
    finally:
        pool.terminate()


@asynccontextmanager
async def connect(url: str) -> AsyncIterator[Connection]:
    with _explained():
        connection = await asyncpg.connect(url, server_settings=_SERVER_SETTINGS)
    try:
        await _speak_json(connection)
        yield connection
    finally:
        connection.terminate()


@asynccontextmanager
async def transaction(pool: Pool) -> AsyncIterator[Connection]:
    async with pool.acquire() as connection, connection.transaction():
        yield connection


async def _speak_json(connection: Connection) -> None:
    """A jsonb parameter takes a pydantic model or plain data; a jsonb column gives plain data."""
    await connection.set_type_codec(
        "jsonb",
        schema="pg_catalog",
        format="binary",  # so that COPY can use it too; the first byte is the format's version
        encoder=lambda value: b"\x01" + pydantic_core.to_json(value),
        decoder=lambda stored: json.loads(stored[1:]),
    )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (*OUTAGES, asyncpg.PostgresError, ValueError) as error:
        cause = str(error) or "it did not answer"
        raise SignalForgeError(f"Cannot connect to Postgres: {cause}.") from error
