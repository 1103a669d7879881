"""Starts a service's process: on Linux as a fork of the template, and elsewhere as a new program."""

import contextlib
import os
import signal
import socket
import subprocess
import sys

import psutil

from signalforge import inheritance, processes
from signalforge.home_folder import HomeFolder
from signalforge.supervisor.messages import Launch
from signalforge_shared.errors import SignalForgeError

# The system libraries of macOS do not survive a fork.
FORKS = sys.platform == "linux"

_PID_BYTES = 32


class Launcher:
    def __init__(self, home: HomeFolder) -> None:
        self._home = home
        self._template: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def prepare(self) -> None:
        """Have the template running, since its imports take a while."""
        if not FORKS or (self._template and self._template[0].poll() is None):
            return
        self.stop()
        ours, theirs = socket.socketpair()
        told = {
            "SIGNALFORGE_CONFIG": str(self._home.config_file),
            "PYTHONNODEBUGRANGES": "1",  # tracebacks lose their carets, and code takes less room
            "SPT_NOENV": "1",  # or setproctitle would blank the environment that `ps` shows
        }
        with theirs:
            process = processes.spawn(
                [sys.executable, "-m", "signalforge.supervisor.template", str(theirs.fileno())],
                log=self._home.log_of("supervisor"),
                env=inheritance.of_all(os.environ) | told,
                pass_fds=[theirs.fileno()],
            )
        self._template = process, ours

    def start(self, launch: Launch) -> processes.Child:
        self.prepare()
        if not self._template:
            command = [sys.executable, "-m", launch.module]
            return processes.spawn(command, log=launch.log, env=launch.environment)
        ours, theirs = socket.socketpair()
        with ours, processes.adopting(), contextlib.suppress(ConnectionError):
            with theirs:
                socket.send_fds(self._template[1], [b"\n"], [theirs.fileno()])
            ours.sendall(launch.model_dump_json().encode() + b"\n")
            if pid := ours.recv(_PID_BYTES):
                return _Adopted(int(pid))
        cause = processes.last_line(self._home.log_of("supervisor"))
        raise SignalForgeError(f"{launch.module} could not be started: {cause}")

    def stop(self) -> None:
        """Services that were forked from the template run on without it."""
        if self._template:
            process, requests = self._template
            requests.close()
            process.kill()
            process.wait()
            self._template = None


class _Adopted:
    """A child that we did not fork, with what we need of `subprocess.Popen`."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._process = psutil.Process(pid)

    def poll(self) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self.wait(0)
        return None

    def wait(self, timeout: float | None = None) -> int:
        try:
            status = self._process.wait(timeout)
        except psutil.TimeoutExpired as error:
            raise subprocess.TimeoutExpired(str(self.pid), error.seconds) from error
        assert status is not None  # it is None only for another's child
        return int(status)

    def send_signal(self, number: signal.Signals, /) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process.send_signal(number)
