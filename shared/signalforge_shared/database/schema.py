"""Applies the numbered SQL migrations, and keeps old code away from a newer database."""

from dataclasses import dataclass
from importlib import resources

from signalforge_shared.database.connections import Connection, Database
from signalforge_shared.errors import SignalForgeError


@dataclass(frozen=True, order=True)
class Migration:
    number: int
    name: str
    sql: str


def migrations() -> list[Migration]:
    folder = resources.files(__package__) / "migrations"
    return sorted(
        Migration(int(file.name.partition("_")[0]), file.name, file.read_text(encoding="utf-8"))
        for file in folder.iterdir()
        if file.name.endswith(".sql")
    )


async def migrate(admin: Connection, *, up_to: int | None = None) -> list[str]:
    """Apply what is missing, all or nothing, and return the names. Other callers wait."""
    async with admin.transaction():
        await admin.execute(
            """
            SELECT pg_advisory_xact_lock(hashtext('signalforge.migrate'));
            CREATE TABLE IF NOT EXISTS migrations (
                number integer PRIMARY KEY,
                name text NOT NULL,
                applied_at timestamptz NOT NULL DEFAULT now()
            )
            """
        )
        due = [m for m in await _missing(admin) if up_to is None or m.number <= up_to]
        for migration in due:
            await admin.execute(migration.sql)
            await admin.execute(
                "INSERT INTO migrations VALUES ($1, $2)", migration.number, migration.name
            )
    return [migration.name for migration in due]


async def require_current(database: Database) -> None:
    provisioned = await database.fetchval("SELECT to_regclass('migrations') IS NOT NULL")
    if not provisioned or await _missing(database):
        raise SignalForgeError(
            "The database is older than this version of SignalForge. "
            "Stop the stack and start it again, which migrates it."
        )


async def _missing(database: Database) -> list[Migration]:
    applied = {row["number"] for row in await database.fetch("SELECT number FROM migrations")}
    known = migrations()
    if newer := applied - {migration.number for migration in known}:
        raise SignalForgeError(
            f"The database has schema {max(newer)}, and this version of SignalForge knows only "
            f"{known[-1].number}. Upgrade SignalForge, or restore a backup made by this version."
        )
    return [migration for migration in known if migration.number not in applied]
