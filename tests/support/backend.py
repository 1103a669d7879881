"""Postgres and NATS as the services meet them, with their real roles and permissions."""

import asyncio
import contextlib
import time

import nats

from signalforge import provision
from signalforge.servers import nats as nats_server
from signalforge.servers.postgres import ADMIN
from signalforge_shared import subjects
from signalforge_shared.bus import service as bus
from signalforge_shared.database.connections import connect, open_pool
from signalforge_shared.environment import Environment

PASSWORD = "for-tests-only"
PASSWORDS = {service: f"{service}-{PASSWORD}" for service in provision.SERVICES}


class Backend:
    def __init__(self, postgres, database, folder, resources):
        self.postgres = postgres
        self.database = database
        self.folder = folder
        self.config = folder / "signalforge.toml"
        self.admin = None  # a pool on the admin role
        self.nats = None
        self.scheduled = False
        self.told = {}  # further fields of each service's environment
        self._resources = resources

    def configure(self, toml=""):
        self.config.write_text(toml, encoding="utf-8")

    def database_url(self, service=None):
        if service is None:
            return self.postgres.dsn(ADMIN, PASSWORD, self.database)
        role = provision.role_of(self.database, service)
        return self.postgres.dsn(role, PASSWORDS[service], self.database)

    async def pool(self, service):
        """A pool on the service's own role."""
        return await self._resources.enter_async_context(open_pool(self.database_url(service)))

    async def nats_url(self, service=None):
        if self.nats is None:
            users = provision.nats_authorization(PASSWORD, PASSWORDS)
            self.nats = nats_server.NatsServer(nats_server.install(), self.folder / "nats", users)
            self.nats.start()
            self._resources.callback(self.nats.stop)
            await provision.stream(await self.nats_url())
        login = f"{service}:{PASSWORDS[service]}" if service else f"admin:{PASSWORD}"
        return self.nats.url.replace("//", f"//{login}@")

    async def environment(self, service):
        return Environment(
            database_url=self.database_url(service),
            nats_url=await self.nats_url(service) if service in provision.NATS_SERVICES else "",
            config=self.config,
            scheduled=self.scheduled,
            **self.told,
        )

    @contextlib.asynccontextmanager
    async def running(self, service, wire):
        """Run a service inside the test's process."""
        async with bus.running(service, wire, await self.environment(service)) as running:
            yield running

    async def published(self, event_type):
        """Every event of this type that has reached the stream, in order."""
        async with await nats.connect(await self.nats_url()) as client:
            jetstream = client.jetstream()
            state = (await jetstream.stream_info(subjects.STREAM)).state
            numbers = range(1, state.last_seq + 1)
            stored = [await jetstream.get_msg(subjects.STREAM, number) for number in numbers]
        return [
            event_type.model_validate_json(message.data)
            for message in stored
            if f".{event_type.name}." in message.subject
        ]


@contextlib.asynccontextmanager
async def open_backend(postgres, database, folder):
    folder.mkdir(parents=True, exist_ok=True)
    async with contextlib.AsyncExitStack() as resources:
        server = await resources.enter_async_context(
            connect(postgres.dsn(ADMIN, PASSWORD, "postgres"))
        )
        await server.execute(f"CREATE DATABASE {database}")
        resources.push_async_callback(server.execute, f"DROP DATABASE {database} WITH (FORCE)")
        backend = Backend(postgres, database, folder, resources)
        backend.configure('timezone = "UTC"\n')
        await provision.database(backend.database_url(), PASSWORDS)
        backend.admin = await resources.enter_async_context(open_pool(backend.database_url()))
        yield backend


async def eventually(probe, patience=60):
    """Await `probe()` until it gives something true, and return that."""
    deadline = time.monotonic() + patience
    while not (found := await probe()):
        assert time.monotonic() < deadline, f"still {found!r} after {patience} s"
        await asyncio.sleep(0.05)
    return found
