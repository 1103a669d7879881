import asyncio

import pytest

from signalforge import provision
from signalforge_shared.database import schema
from signalforge_shared.database.connections import connect
from signalforge_shared.errors import SignalForgeError
from tests.support.backend import PASSWORDS


def test_migrations_are_numbered_without_gaps():
    numbers = [migration.number for migration in schema.migrations()]
    assert numbers == list(range(1, len(numbers) + 1))


async def test_two_starts_at_once_apply_each_migration_once(backend):
    await backend.admin.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")

    async def start():
        async with connect(backend.database_url()) as admin:
            return await schema.migrate(admin)

    first, second = await asyncio.gather(start(), start())
    assert first + second == [migration.name for migration in schema.migrations()]


async def test_older_code_refuses_a_newer_schema(backend):
    await backend.admin.execute("INSERT INTO migrations VALUES (9999, 'from the future')")
    with pytest.raises(SignalForgeError, match="Upgrade SignalForge"):
        await schema.require_current(await backend.pool("reader"))
    with pytest.raises(SignalForgeError, match="Upgrade SignalForge"):
        await provision.database(backend.database_url(), PASSWORDS)


async def test_every_table_has_a_lineage(backend):
    without = await backend.admin.fetch(
        """
        SELECT tablename FROM pg_tables WHERE schemaname = 'public'
        EXCEPT SELECT table_name FROM information_schema.columns WHERE column_name = 'lineage'
        """
    )
    assert {row["tablename"] for row in without} == {"lineages", "migrations", "heartbeats"}


async def test_a_wrong_password_is_explained(backend):
    with pytest.raises(SignalForgeError, match="password authentication failed"):
        async with connect(backend.postgres.dsn("signalforge_admin", "wrong", backend.database)):
            pass
