"""Starts a service's process: on Linux as a fork of the template, and elsewhere as a new program."""

import contextlib
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping

import psutil

from signalforge import inheritance, processes
from signalforge.home_folder import HomeFolder
from signalforge.supervisor.messages import Launch

# The system libraries of macOS do not survive a fork.
FORKS = sys.platform == "linux"

_PID_BYTES = 32
_PATIENCE_SECONDS = 30  # for the template's imports, on a busy machine


class Launcher:
    def __init__(self, home: HomeFolder) -> None:
        self._home = home
        self._template: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def prepare(self, environment: Mapping[str, str]) -> None:
        """Start the template ahead of need, with the part of a service's environment that all have."""
        if not FORKS or self._template:
            return
        ours, theirs = socket.socketpair()
        told = {
            "PYTHONNODEBUGRANGES": "1",  # tracebacks lose their carets, and code takes less room
            # Seen from outside, a fork has the template's variables. These two show whose it is.
            "SIGNALFORGE_CONFIG": str(self._home.config_file),
            "SPT_NOENV": "1",  # or setproctitle would blank them
        }
        with theirs:
            process = processes.spawn(
                [sys.executable, "-m", "signalforge.supervisor.template", str(theirs.fileno())],
                log=self._home.log_of("supervisor"),
                env=inheritance.of_all(environment) | told,
                pass_fds=[theirs.fileno()],
            )
        self._template = process, ours

    def start(self, launch: Launch) -> processes.Child:
        """A template that fails or is silent is given up, and costs this service only its sharing."""
        if self._template and self._template[0].poll() is not None:
            self.stop()
        self.prepare(launch.environment)
        if self._template and (forked := _fork(self._template[1], launch)):
            return forked
        self.stop()
        command = [sys.executable, "-m", launch.module]
        return processes.spawn(command, log=launch.log, env=launch.environment)

    def stop(self) -> None:
        """Services that were forked from the template run on without it."""
        if self._template:
            process, requests = self._template
            requests.close()
            process.kill()
            process.wait()
            self._template = None


def _fork(template: socket.socket, launch: Launch) -> processes.Child | None:
    ours, theirs = socket.socketpair()
    ours.settimeout(_PATIENCE_SECONDS)
    with ours, processes.adopting(), contextlib.suppress(OSError):
        with theirs:
            socket.send_fds(template, [b"\n"], [theirs.fileno()])
        ours.sendall(launch.model_dump_json().encode() + b"\n")
        if pid := ours.recv(_PID_BYTES):
            return _Adopted(int(pid))
    return None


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
