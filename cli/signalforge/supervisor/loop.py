"""Makes what runs match what the connected commands need."""

import asyncio
import contextlib
import os
import signal
import socket
from collections.abc import Iterable

import structlog
from pydantic import ValidationError

from signalforge import processes
from signalforge.home_folder import HomeFolder
from signalforge.supervisor.launching import Launcher
from signalforge.supervisor.messages import Needs, Replica, Report
from signalforge.supervisor.replicas import RunningReplica
from signalforge.supervisor.servers import Nats, Postgres
from signalforge_shared.errors import SignalForgeError

log = structlog.get_logger()

_TICK_SECONDS = 1
_FAILURES_BEFORE_ALARM = 3  # a server killed while it starts deserves another try


class Supervisor:
    def __init__(self, home: HomeFolder) -> None:
        self._home = home
        self._identity = processes.identity_of(home.path)
        self._commands: dict[asyncio.StreamWriter, Needs | None] = {}
        self._leaving: list[asyncio.StreamWriter] = []
        self._told: dict[asyncio.StreamWriter, Report] = {}
        self._postgres: Postgres | None = None
        self._nats: Nats | None = None
        self._launcher = Launcher(home)
        self._replicas: dict[str, RunningReplica] = {}
        self._failures = 0
        self._error: str | None = None
        self._changed = asyncio.Event()
        self._terminated = False

    async def run(self, listener: socket.socket) -> None:
        """Return once the last command has left and everything has stopped."""
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGCHLD, self._changed.set)
        loop.add_signal_handler(signal.SIGTERM, self._terminate)
        server = await asyncio.start_unix_server(self._attend, sock=listener)
        try:
            await self._pause()  # the command that started us is already in the backlog
            while self._commands and not self._terminated and self._home_is_in_place():
                await self._reconcile()
                await self._pause()
        finally:
            server.close()
            await self._stop_replicas(list(self._replicas))
            for running in (self._launcher, self._nats, self._postgres):
                if running:
                    running.stop()

    def _home_is_in_place(self) -> bool:
        """A moved home takes our lock with it, and can start nothing until we have stopped."""
        return processes.identity_of(self._home.path) == self._identity

    async def _pause(self) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), _TICK_SECONDS)
        self._changed.clear()

    def _terminate(self) -> None:
        self._terminated = True
        self._changed.set()

    async def _attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._commands[writer] = None
        with contextlib.suppress(ConnectionError, ValidationError):
            async for line in reader:
                self._commands[writer] = Needs.model_validate_json(line)
                self._changed.set()
        del self._commands[writer]
        self._leaving.append(writer)
        self._changed.set()

    async def _reconcile(self) -> None:
        leaving, self._leaving = self._leaving, []
        # The command that keeps the schedule comes first, so its keys are the ones in use.
        heard = {writer: needs for writer, needs in self._commands.items() if needs}
        needs = sorted(heard.values(), key=lambda needs: not needs.scheduled)
        if not self._replicas and (wanted := [one for each in needs for one in each.replicas]):
            self._launcher.prepare(wanted[0].environment)
        if await self._tend_servers(needs):
            await self._tend_replicas(needs)
        if not self._failures or self._error:
            self._report(heard, scheduled=any(each.scheduled for each in needs))
        for writer in leaving:  # its cue that what it alone needed has stopped
            self._told.pop(writer, None)
            writer.close()

    async def _tend_servers(self, needs: list[Needs]) -> bool:
        for each in needs:
            self._postgres = self._postgres or Postgres(self._home, each.postgres)
            if each.nats and not self._nats:
                self._nats = Nats(self._home, each.nats)
        tending = [server.tend() for server in (self._postgres, self._nats) if server]
        errors = [e for e in await asyncio.gather(*tending, return_exceptions=True) if e]
        if not errors:
            self._failures, self._error = 0, None
            return True
        error = errors[0]
        cause = str(error) if isinstance(error, SignalForgeError) else f"A server failed: {error!r}"
        if cause != self._error:
            log.error("a server is not ready", error=cause)
        self._failures += 1
        if self._failures >= _FAILURES_BEFORE_ALARM:
            self._error = cause
        return False

    async def _tend_replicas(self, needs: list[Needs]) -> None:
        wanted: dict[str, Replica] = {}
        for each in needs:
            for replica in each.replicas:
                if replica.name not in wanted:
                    wanted[replica.name] = self._admitted(replica)
        await self._stop_replicas(
            [name for name, old in self._replicas.items() if old.replica != wanted.get(name)]
        )
        for name, replica in wanted.items():
            if name not in self._replicas:
                self._replicas[name] = RunningReplica(self._home, replica, self._launcher)
            self._replicas[name].tend()

    def _admitted(self, replica: Replica) -> Replica:
        assert self._postgres
        addresses = self._home.credentials.addresses_for(
            replica.service, self._postgres.url, self._nats.url if self._nats else None
        )
        return replica.model_copy(update={"environment": replica.environment | addresses})

    async def _stop_replicas(self, names: list[str]) -> None:
        await asyncio.gather(*(asyncio.to_thread(self._replicas.pop(name).stop) for name in names))

    def _report(self, writers: Iterable[asyncio.StreamWriter], *, scheduled: bool) -> None:
        servers = [server for server in (self._postgres, self._nats) if server]
        report = Report(
            pid=os.getpid(),
            database_url=self._postgres.url if self._postgres else None,
            nats_url=self._nats.url if self._nats else None,
            scheduled=scheduled,
            processes=[
                *(state for server in servers for state in server.states),
                *(replica.state for replica in self._replicas.values()),
            ],
            error=self._error,
        )
        for writer in writers:
            if self._told.get(writer) != report:
                self._told[writer] = report
                writer.write(report.model_dump_json().encode() + b"\n")
