"""The queue of the owner's commands."""

from collections.abc import Awaitable, Callable

import structlog

from signalforge_shared.config.settings import Language
from signalforge_shared.database.connections import OUTAGES, Connection, Database, Pool, transaction
from signalforge_shared.domain.commands import COMMAND, Applier, Command
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.rendering import phrases
from signalforge_shared.rendering.phrases import Phrases
from signalforge_shared.untrusted import printable

log = structlog.get_logger()

LOOK_SECONDS = 1

Apply = Callable[[Connection, str, Command, Phrases], Awaitable[str | None]]
"""Takes a transaction and a lineage. Says what it did in those phrases, or None if the command must wait."""


async def record(database: Database, lineage: str, command: Command, language: Language) -> int:
    number: int = await database.fetchval(
        "INSERT INTO commands (lineage, service, content, language) VALUES ($1, $2, $3, $4) RETURNING id",
        *(lineage, command.applier, command, language),
    )
    return number


async def outcome(database: Database, number: int) -> dict[str, str | None]:
    """Its `state`, and its `outcome` in words once it has one. Empty if there is no such command."""
    row = await database.fetchrow(
        "SELECT state, outcome FROM commands WHERE id = $1::numeric", number
    )
    return dict(row or {})


async def apply_waiting(pool: Pool, service: Applier, apply: Apply) -> None:
    """In order, each in one transaction with its outcome. Another replica may get there first."""
    query = "SELECT id FROM commands WHERE service = $1 AND state = 'waiting' ORDER BY id"
    for (number,) in await pool.fetch(query, service):
        async with transaction(pool) as connection:
            row = await connection.fetchrow(
                "SELECT * FROM commands WHERE id = $1 AND state = 'waiting' FOR UPDATE", number
            )
            if not row:
                continue
            say = phrases.of(row["language"])
            state, said = await _attempt(connection, apply, row["lineage"], row["content"], say)
            if said is None:
                return
            await connection.execute(
                "UPDATE commands SET state = $2, outcome = $3, content = NULL WHERE id = $1",
                number,
                state,
                printable(said),
            )


async def _attempt(
    connection: Connection, apply: Apply, lineage: str, content: object, say: Phrases
) -> tuple[str, str | None]:
    try:
        async with connection.transaction():
            command = COMMAND.validate_python(content)
            return "applied", await apply(connection, lineage, command, say)
    except SignalForgeError as error:
        return "refused", str(error)
    except OUTAGES:
        raise
    except Exception:  # left waiting, it would hold up every later command
        log.exception("a command broke off")
        return "refused", say("refused_fault")
