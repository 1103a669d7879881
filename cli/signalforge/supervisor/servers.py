"""Keeps Postgres and NATS running and provisioned, whether they are ours or existing ones."""

import asyncio
import time

from signalforge import provision
from signalforge.home_folder import HomeFolder
from signalforge.servers.nats import NatsServer
from signalforge.servers.postgres import ADMIN, PostgresServer
from signalforge.supervisor.messages import Existing, Installed, ProcessState
from signalforge_shared.database.connections import connect
from signalforge_shared.errors import SignalForgeError

DATABASE = "signalforge"

# We are not told when an existing NATS loses its storage, so its stream is made again this often.
_STREAM_CHECK_SECONDS = 30
# Our own NATS is set up rightly, so while it lives its silence is a stall, and worth waiting out.
_STALL_SECONDS = 30


class Postgres:
    def __init__(self, home: HomeFolder, choice: Installed | Existing) -> None:
        self._credentials = home.credentials
        self._server: PostgresServer | None = None
        self._provisioned = False
        self._starts = 0
        if isinstance(choice, Existing):
            self.url = choice.url
        else:
            password = self._credentials.postgres_admin
            self._server = PostgresServer(choice.path, home.path / "postgres", password)
            self.url = self._server.dsn(ADMIN, password, DATABASE)

    async def tend(self) -> None:
        if self._server and not self._server.pid:
            await asyncio.to_thread(self._server.start)
            self._starts += 1
        if not self._provisioned:
            if self._server:
                await self._create_database(self._server)
            await provision.database(self.url, self._credentials.postgres)
            self._provisioned = True

    def stop(self) -> None:
        if self._server:
            self._server.stop()

    @property
    def states(self) -> list[ProcessState]:
        return _states("postgres", self._server, self._starts)

    async def _create_database(self, server: PostgresServer) -> None:
        url = server.dsn(ADMIN, self._credentials.postgres_admin, "postgres")
        async with connect(url) as admin:
            if not await admin.fetchval("SELECT 1 FROM pg_database WHERE datname = $1", DATABASE):
                await admin.execute(f"CREATE DATABASE {DATABASE}")
                await admin.execute("REVOKE CONNECT ON DATABASE postgres, template1 FROM PUBLIC")


class Nats:
    def __init__(self, home: HomeFolder, choice: Installed | Existing) -> None:
        self._credentials = home.credentials
        self.url = ""
        self._users_file = home.path / "nats-users.conf"
        self._server: NatsServer | None = None
        self._provision_at = 0.0
        self._starts = 0
        authorization = self._credentials.nats_authorization()
        if isinstance(choice, Existing):
            self.url = choice.url
            self._users_file.touch(mode=0o600)
            self._users_file.write_text(authorization)
        else:
            self._server = NatsServer(choice.path, home.path / "nats", authorization)

    async def tend(self) -> None:
        if self._server and not self._server.pid:
            await asyncio.to_thread(self._server.start)
            self.url = self._server.url
            self._starts += 1
            self._provision_at = 0
        if time.monotonic() >= self._provision_at:
            await self._provision()
            self._provision_at = time.monotonic() + _STREAM_CHECK_SECONDS

    def stop(self) -> None:
        if self._server:
            self._server.stop()

    @property
    def states(self) -> list[ProcessState]:
        return _states("nats", self._server, self._starts)

    async def _provision(self) -> None:
        deadline = time.monotonic() + _STALL_SECONDS
        while True:
            try:
                return await provision.stream(self._credentials.nats_admin_url(self.url))
            except SignalForgeError as error:
                if not self._server:
                    raise SignalForgeError(
                        f"{error} Its configuration must include the users in {self._users_file}."
                    ) from error
                if not self._server.pid or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(1)


def _states(
    name: str, server: PostgresServer | NatsServer | None, starts: int
) -> list[ProcessState]:
    return [ProcessState(name=name, pid=server.pid, restarts=max(0, starts - 1))] if server else []
