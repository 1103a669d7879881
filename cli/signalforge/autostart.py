"""Has the user's own service manager keep `signalforge up` running: systemd, or launchd on macOS."""

import os
import plistlib
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import platformdirs

from signalforge_shared.errors import BadInputError, SignalForgeError

_RESTART_SECONDS = 30
_STOPPING_SECONDS = 90  # longer than `up` takes to stop the services and the servers in order


@dataclass(frozen=True)
class Job:
    command: Sequence[str]
    environment: Mapping[str, str]
    log: Path


class Manager(Protocol):
    @property
    def file(self) -> Path:
        """Where the job is described. It is installed if this exists."""

    def install(self, job: Job) -> None:
        """Start it now and at each login, in the place of any earlier one."""

    def remove(self) -> None: ...

    def is_running(self) -> bool: ...


def manager() -> Manager:
    return Launchd() if sys.platform == "darwin" else Systemd()


class Systemd:
    _UNIT = "signalforge.service"

    @property
    def file(self) -> Path:
        return platformdirs.user_config_path("systemd") / "user" / self._UNIT

    def install(self, job: Job) -> None:
        unit = _unit(job)
        self._ask("show-environment")  # fails, before anything is written, where none is running
        _write(self.file, unit.encode())
        self._ask("daemon-reload")
        self._ask("enable", self._UNIT)
        self._ask("restart", self._UNIT)

    def remove(self) -> None:
        self._ask("disable", "--now", self._UNIT)
        self.file.unlink()
        self._ask("daemon-reload")

    def is_running(self) -> bool:
        return _call("systemctl", "--user", "is-active", self._UNIT).returncode == 0

    def _ask(self, *arguments: str) -> None:
        _require("systemctl", "--user", *arguments)


class Launchd:
    _LABEL = "local.signalforge"

    def __init__(self) -> None:
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{self._LABEL}"

    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self._LABEL}.plist"

    def install(self, job: Job) -> None:
        agent = {
            "Label": self._LABEL,
            "ProgramArguments": list(job.command),
            "EnvironmentVariables": dict(job.environment),
            "StandardOutPath": str(job.log),
            "StandardErrorPath": str(job.log),
            "KeepAlive": True,
            "ThrottleInterval": _RESTART_SECONDS,
            "ExitTimeOut": _STOPPING_SECONDS,
        }
        self._unload()
        _write(self.file, plistlib.dumps(agent))
        _require("launchctl", "bootstrap", self._domain, str(self.file))

    def remove(self) -> None:
        self._unload()
        self.file.unlink()

    def is_running(self) -> bool:
        return "state = running" in _call("launchctl", "print", self._target).stdout

    def _is_loaded(self) -> bool:
        return _call("launchctl", "print", self._target).returncode == 0

    def _unload(self) -> None:
        """`bootout` returns while the job is still stopping, and until then it cannot be loaded."""
        _call("launchctl", "bootout", self._target)
        deadline = time.monotonic() + _STOPPING_SECONDS
        while self._is_loaded():
            if time.monotonic() > deadline:
                raise SignalForgeError(f"launchd did not stop {self._target}.")
            time.sleep(0.5)


def _unit(job: Job) -> str:
    settings = [f"{name}={value}" for name, value in job.environment.items()]
    if any("\n" in text for text in (*job.command, *settings, str(job.log))):
        raise BadInputError("systemd cannot take a path or a variable that has a line break.")
    lines = [
        "[Unit]",
        "Description=SignalForge",
        "[Service]",
        # The colon keeps systemd from reading a $ in a path as a variable.
        f"ExecStart=:{' '.join(map(_quoted, job.command))}",
        *(f"Environment={_quoted(setting)}" for setting in settings),
        f"StandardOutput=append:{job.log}",
        "Restart=always",
        f"RestartSec={_RESTART_SECONDS}",
        "KillMode=mixed",  # only `up` is signalled, so Postgres is the last to stop
        f"TimeoutStopSec={_STOPPING_SECONDS}",
        "[Install]",
        "WantedBy=default.target",
    ]
    return "".join(line.replace("%", "%%") + "\n" for line in lines)


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(mode=0o600)
    file.write_bytes(content)


def _call(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise SignalForgeError(
            f"This machine has no {command[0]}: have cron call `signalforge run` each day instead."
        ) from None


def _require(*command: str) -> None:
    if (done := _call(*command)).returncode:
        raise SignalForgeError(f"`{' '.join(command)}` failed: {done.stderr.strip()}")
