"""A backup is a zip file: a manifest, each table as CSV, and the home's settings and policies."""

import contextlib
import os
import zipfile
import zlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import IO, BinaryIO, Literal, cast

import asyncpg
from pydantic import BaseModel, ValidationError

from signalforge.home import Home
from signalforge_shared.database import schema
from signalforge_shared.database.connections import Connection, Pool
from signalforge_shared.errors import BadInputError

_MANIFEST = "manifest.json"
_CONFIG = "signalforge.toml"

# In the order of their making, so a table comes after those that it refers to.
_TABLES = """
    SELECT relname AS name, ARRAY(
        SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
        ORDER BY attnum
    ) AS columns
    FROM pg_class c WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
      AND relname NOT IN ('migrations', 'outbox', 'heartbeats')
    ORDER BY oid
"""
_OURS = """
    SELECT format('DROP TABLE %I CASCADE', tablename) FROM pg_tables WHERE schemaname = 'public'
    UNION ALL
    SELECT format('DROP FUNCTION %s CASCADE', oid::regprocedure) FROM pg_proc p
    WHERE pronamespace = 'public'::regnamespace
      AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = p.oid AND deptype = 'e')
"""
_SEQUENCES = """
    SELECT format('SELECT setval(%L, max(%I)) FROM %I', pg_get_serial_sequence(table_name, column_name),
                  column_name, table_name)
    FROM information_schema.columns WHERE table_schema = 'public' AND is_identity = 'YES'
"""
_SHARED_SEQUENCE = """
    SELECT setval('ledger_entries_id_seq', max(id)) FROM (
        SELECT id FROM ledger_entries
        UNION ALL SELECT id FROM feedback UNION ALL SELECT id FROM followed_topics
    ) numbered
"""


class Manifest(BaseModel):
    format: Literal[1] = 1
    migration: int
    rows: dict[str, int]


async def write(pool: Pool, home: Home, file: Path) -> Manifest:
    """From one snapshot, so the stack may be running. The file appears whole or not at all."""
    unfinished = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        unfinished.touch(mode=0o600)
        async with _copying(pool) as admin:
            await admin.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            manifest = Manifest(
                migration=await admin.fetchval("SELECT max(number) FROM migrations"), rows={}
            )
            with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
                for name, columns in await admin.fetch(_TABLES):
                    with archive.open(f"tables/{name}.csv", "w", force_zip64=True) as table:
                        manifest.rows[name] = await _copy_out(admin, name, columns, table)
                archive.writestr(_MANIFEST, manifest.model_dump_json(indent=2))
                if home.config_file.exists():
                    archive.writestr(_CONFIG, home.config_file.read_bytes())
                for policy in home.config_file.with_name("policies").glob("*.md"):
                    archive.writestr(f"policies/{policy.name}", policy.read_bytes())
        unfinished.replace(file)
    except OSError as error:
        raise BadInputError(f"Cannot write {file}: {error.strerror}.") from None
    finally:
        unfinished.unlink(missing_ok=True)
    return manifest


def open_backup(file: Path) -> tuple[zipfile.ZipFile, Manifest]:
    try:
        archive = zipfile.ZipFile(file)
        manifest = Manifest.model_validate_json(archive.read(_MANIFEST))
        damaged = archive.testzip()
    except OSError as error:
        raise BadInputError(f"Cannot read {file}: {error.strerror}.") from None
    except RuntimeError:  # zipfile's error for a password, and for a compression that it lacks
        raise BadInputError(
            f"{file} is encrypted or was packed again: restore the file that `backup` wrote."
        ) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValidationError):
        raise BadInputError(f"{file} is not a SignalForge backup, or it is damaged.") from None
    if damaged:
        raise BadInputError(f"{file} is damaged, at {damaged}.")
    if manifest.migration > schema.migrations()[-1].number:
        raise BadInputError(f"{file} was made by a newer SignalForge: upgrade, then restore it.")
    return archive, manifest


async def restore(pool: Pool, archive: zipfile.ZipFile, manifest: Manifest) -> None:
    """Load it under the schema that it was made with, then migrate. All or nothing."""
    async with _copying(pool) as admin:
        await admin.execute("LOCK TABLE lineages")
        if await admin.fetchval("SELECT EXISTS (SELECT FROM items) OR EXISTS (SELECT FROM briefs)"):
            raise BadInputError(
                "This home has data already. Restore into an empty one: set SIGNALFORGE_HOME."
            )
        await _run_each(admin, _OURS)
        await schema.migrate(admin, up_to=manifest.migration)
        await admin.execute("DELETE FROM lineages")
        for name, columns in await admin.fetch(_TABLES):
            try:
                with archive.open(f"tables/{name}.csv") as table:
                    await admin.copy_to_table(
                        name,
                        columns=columns,
                        source=cast(BinaryIO, table),
                        format="csv",
                        header=True,
                    )
            except (KeyError, asyncpg.PostgresError) as error:
                raise BadInputError(
                    f"The backup's table {name} cannot be loaded: {error}"
                ) from None
        await _run_each(admin, _SEQUENCES)
        await schema.migrate(admin)
        await admin.execute(_SHARED_SEQUENCE)
        await admin.execute("ANALYZE")


def restore_files(home: Home, archive: zipfile.ZipFile) -> list[Path]:
    """Return those that were set beside a different file of the same name."""
    set_aside = []
    for name in archive.namelist():
        if name == _CONFIG:
            file = home.config_file
        elif name.startswith("policies/") and name.endswith(".md"):
            file = home.config_file.with_name("policies") / Path(name).name
        else:
            continue
        if file.exists() and file.read_bytes() != archive.read(name):
            file = file.with_name(f"{file.name}.restored")
            set_aside.append(file)
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(archive.read(name))
    return set_aside


@contextlib.asynccontextmanager
async def _copying(pool: Pool) -> AsyncIterator[Connection]:
    """A transaction that is given up by dropping its connection.

    A connection that is interrupted inside COPY may never answer a ROLLBACK.
    """
    async with pool.acquire() as admin:
        try:
            transaction = admin.transaction()
            await transaction.start()
            yield admin
            await transaction.commit()
        except BaseException:
            with contextlib.suppress(asyncpg.InterfaceError):  # the connection is lost already
                admin.terminate()
            raise


async def _copy_out(admin: Connection, name: str, columns: list[str], table: IO[bytes]) -> int:
    """Return the number of rows."""

    # Given the file itself, the driver writes from a thread, which an interruption leaves running.
    async def keep(chunk: bytes) -> None:
        table.write(chunk)

    done = await admin.copy_from_table(
        name, columns=columns, output=keep, format="csv", header=True
    )
    return int(done.split()[1])


async def _run_each(admin: Connection, query: str) -> None:
    for (statement,) in await admin.fetch(query):
        await admin.execute(statement)
