"""A service's process, started again whenever it dies."""

import datetime
import json
import signal
import time

from signalforge import processes
from signalforge.home_folder import HomeFolder
from signalforge.supervisor.launching import Launcher
from signalforge.supervisor.messages import Launch, ProcessState, Replica

_CRASHES_BEFORE_ALARM = 4
_STEADY_SECONDS = 20  # a process that has lived this long is not failing to start
_FIRST_DELAY_SECONDS = 0.25
_LONGEST_DELAY_SECONDS = 30
_PATIENCE_SECONDS = 5  # after that it is killed, and its handler is repeated at the next start


class RunningReplica:
    def __init__(self, home: HomeFolder, replica: Replica, launcher: Launcher) -> None:
        self.replica = replica
        self._launcher = launcher
        self._log = home.log_of(replica.name)
        self._pid_file = home.run_file(f"{replica.name}.pid")
        self._process: processes.Child | None = None
        self._started_at: datetime.datetime | None = None
        self._starts = 0
        self._crashes = 0
        self._last_words = ""
        self._next_start = 0.0

    def tend(self) -> None:
        """Notice that the process has died, and start one when it is time."""
        if self._age() > _STEADY_SECONDS:
            self._crashes = 0
        if self._process and (status := self._process.poll()) is not None:
            self._note_death(status)
        if not self._process and time.monotonic() >= self._next_start:
            self._start()

    def stop(self) -> None:
        if self._process:
            processes.stop(self._process, signal.SIGTERM, _PATIENCE_SECONDS)
        self._pid_file.unlink(missing_ok=True)

    @property
    def state(self) -> ProcessState:
        failure = (
            f"The {self.replica.service} keeps stopping ({self._last_words}); see {self._log}."
        )
        return ProcessState(
            name=self.replica.name,
            pid=self._process.pid if self._process else None,
            started_at=self._started_at,
            restarts=max(0, self._starts - 1),
            failure=failure if self._crashes >= _CRASHES_BEFORE_ALARM else None,
        )

    def _start(self) -> None:
        processes.stop_stale(self._pid_file)
        module, environment = f"signalforge_{self.replica.service}", self.replica.environment
        self._process = self._launcher.start(
            Launch(module=module, environment=environment, log=self._log)
        )
        processes.record(self._process.pid, self._pid_file)
        self._started_at = datetime.datetime.now(datetime.UTC)
        self._starts += 1

    def _note_death(self, status: int) -> None:
        if -status not in (signal.SIGKILL, signal.SIGTERM):  # being killed is not its own failure
            self._crashes += 1
            self._last_words = _error_in(processes.last_line(self._log))
        delay = _FIRST_DELAY_SECONDS * 2 ** min(self._crashes, 10)
        self._next_start = time.monotonic() + min(delay, _LONGEST_DELAY_SECONDS)
        self._process = self._started_at = None

    def _age(self) -> float:
        now = datetime.datetime.now(datetime.UTC)
        return (now - (self._started_at or now)).total_seconds()


def _error_in(line: str) -> str:
    try:
        return str(json.loads(line)["error"]).rstrip(".")
    except (ValueError, KeyError, TypeError):  # a traceback's last line, not a log entry
        return line
