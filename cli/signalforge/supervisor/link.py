"""A command's connection to the supervisor, which it starts if there is none."""

import asyncio
import contextlib
import fcntl
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator

from signalforge import folders, processes
from signalforge.home import Home
from signalforge.supervisor.messages import Needs, Report, socket_of
from signalforge_shared import disk
from signalforge_shared.errors import SignalForgeError

_LOSSES_BEFORE_ALARM = 5
_LEAVING_SECONDS = 60
_CONNECTING_SECONDS = 60  # longer than a supervisor takes to stop everything


class Link:
    def __init__(self, home: Home, needs: Needs) -> None:
        self._home = home
        self._identity = processes.identity_of(home.path)
        self.needs = needs
        self._report: Report | None = None
        self._heard = asyncio.Event()
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._supervisor: subprocess.Popen[bytes] | None = None
        self._listening: asyncio.Task[None] | None = None

    @property
    def report(self) -> Report:
        """The latest report. Raises if the supervisor can no longer be had."""
        if self._listening and self._listening.done():
            self._listening.result()
        assert self._report
        return self._report

    def need(self, needs: Needs) -> None:
        self.needs = needs
        if self._streams:
            self._streams[1].write(needs.model_dump_json().encode() + b"\n")

    @contextlib.asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """Have our needs met for the length of the block."""
        self._listening = asyncio.create_task(self._listen())
        self._listening.add_done_callback(lambda _: self._heard.set())
        try:
            await self._heard.wait()
            if self.report.error:
                raise SignalForgeError(disk.shortage(self._home.path) or self.report.error)
            yield
        finally:
            self._listening.cancel()
            await asyncio.wait([self._listening])
            await self._leave()

    async def _listen(self) -> None:
        losses = 0
        while losses < _LOSSES_BEFORE_ALARM:
            self._streams = reader, writer = await self._connect()
            self.need(self.needs)
            with contextlib.suppress(ConnectionError):
                async for line in reader:
                    self._report = Report.model_validate_json(line)
                    self._heard.set()
                    losses = 0
            self._streams = None
            writer.close()
            losses += 1
        log = self._home.log_of("supervisor")
        raise SignalForgeError(
            disk.shortage(self._home.path)
            or f"The supervisor keeps stopping ({processes.last_line(log)}); see {log}."
        )

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        address = socket_of(self._home)
        deadline = time.monotonic() + _CONNECTING_SECONDS
        while time.monotonic() < deadline:
            if processes.identity_of(self._home.path) != self._identity:
                raise SignalForgeError(
                    f"{self._home.path} was moved or removed, so its services have stopped. "
                    "Set SIGNALFORGE_HOME to its new place, and start again."
                )
            self._start_supervisor_if_none()
            with contextlib.suppress(FileNotFoundError, ConnectionError):
                folders.require_ours(address.parent)
                return await asyncio.open_unix_connection(address)
            await asyncio.sleep(0.05)  # one is just starting, or just stopping
        raise SignalForgeError(
            f"{self._home.path} is held by a supervisor that cannot be reached, perhaps because "
            "the home was moved while it ran. Stop the `signalforge up` that started it."
        )

    def _start_supervisor_if_none(self) -> None:
        if self._supervisor:
            self._supervisor.poll()  # reaps one that was killed
        with self._home.run_file("supervisor.lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            address = socket_of(self._home)
            folders.make_private(address.parent)
            address.unlink(missing_ok=True)
            with (
                socket.create_server(str(address), family=socket.AF_UNIX) as listener,
                self._home.log_of("supervisor").open("ab") as log,
            ):
                arguments = [str(self._home.path), str(listener.fileno())]
                self._supervisor = subprocess.Popen(
                    [sys.executable, "-m", "signalforge.supervisor", *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd="/",
                    start_new_session=True,
                    pass_fds=[lock.fileno(), listener.fileno()],
                )

    async def _leave(self) -> None:
        """Wait until the supervisor has stopped what we alone needed."""
        if not self._streams:
            return
        reader, writer = self._streams
        with contextlib.suppress(OSError):  # which includes the timeout
            writer.write_eof()
            await asyncio.wait_for(reader.read(), _LEAVING_SECONDS)
        writer.close()
        if self._supervisor:
            with contextlib.suppress(subprocess.TimeoutExpired):  # others still need it
                self._supervisor.wait(0.1)
