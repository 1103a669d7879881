"""Lineages: separate histories in one database, each with its own clock and settings."""

import datetime
import re
from collections.abc import Mapping
from typing import Any

from signalforge_shared.config import loading
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection, Database
from signalforge_shared.errors import BadInputError

DEFAULT = "default"
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"


class UnknownLineageError(BadInputError):
    def __init__(self, name: str) -> None:
        super().__init__(f"There is no lineage named {name!r}.")


async def create(admin: Database, name: str, overrides: Mapping[str, Any] | None = None) -> None:
    """Make the lineage, unless it exists."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise BadInputError(
            f"{name!r} cannot name a lineage: use up to 64 letters, digits, dots, dashes and "
            "underscores, starting with a letter or digit."
        )
    await admin.execute(
        "INSERT INTO lineages (name, overrides) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        name,
        dict(overrides or {}),
    )


async def remove(admin: Database, name: str) -> None:
    await admin.execute("DELETE FROM lineages WHERE name = $1", name)


async def exists(database: Database, name: str) -> bool:
    return bool(await database.fetchval("SELECT true FROM lineages WHERE name = $1", name))


async def now(database: Database, name: str, edition_id: int | None = None) -> datetime.datetime:
    """For work on a sealed edition, a stopped clock stays at its close, even if a replay has moved on."""
    moment: datetime.datetime | None = await database.fetchval(
        """
        SELECT CASE WHEN clock IS NULL THEN clock_timestamp()
                    ELSE coalesce((SELECT sealed_at FROM editions WHERE id = $2), clock) END
        FROM lineages WHERE name = $1
        """,
        name,
        edition_id,
    )
    if moment is None:
        raise UnknownLineageError(name)
    return moment


async def set_clock(admin: Database, name: str, moment: datetime.datetime | None) -> None:
    """Stop the lineage's clock at a moment. None lets it follow the real one."""
    await admin.execute("UPDATE lineages SET clock = $2 WHERE name = $1", name, moment)


async def settings(database: Database, name: str, users: Settings) -> Settings:
    overrides = await database.fetchval("SELECT overrides FROM lineages WHERE name = $1", name)
    if overrides is None:
        raise UnknownLineageError(name)
    return loading.override(users, overrides)


async def try_writing(connection: Connection, name: str) -> bool:
    """Become the one writer of a lineage's ledger, until the connection is closed or released."""
    query = "SELECT pg_try_advisory_lock(hashtext('signalforge.ledger'), hashtext($1))"
    return bool(await connection.fetchval(query, name))
