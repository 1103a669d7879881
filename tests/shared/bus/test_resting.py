from signalforge_shared.bus.resting import Rest
from signalforge_shared.database.connections import open_pool


async def test_connections_are_renewed_once_after_work_and_never_during_it(backend):
    async with open_pool(backend.database_url(), size=1) as pool:
        rest = Rest(pool, quiet_seconds=0)

        async def server_process():
            await rest.take_if_due()
            return await pool.fetchval("SELECT pg_backend_pid()")

        with rest.working():
            at_work = await server_process()
            assert await server_process() == at_work
        rested = await server_process()
        assert rested != at_work
        assert await server_process() == rested
