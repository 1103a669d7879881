"""What a command and the supervisor tell each other, as one line of JSON a message."""

from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from signalforge import folders
from signalforge.home_folder import HomeFolder
from signalforge_shared.events import ServiceName


def socket_of(home: HomeFolder) -> Path:
    return folders.for_socket(home.path, home.credentials.secret) / "supervisor"


class Replica(BaseModel, frozen=True):
    """One process of a service."""

    service: ServiceName
    name: str
    environment: dict[str, str]


class Launch(BaseModel, frozen=True):
    """From the supervisor, to a process that is to become a service."""

    module: str
    environment: dict[str, str]
    log: Path


class Installed(BaseModel, frozen=True):
    """A server that is ours to run."""

    path: Path


class Existing(BaseModel, frozen=True):
    """A server that somebody else runs."""

    url: str


class Needs(BaseModel, frozen=True):
    """From a command, when it connects and whenever they change."""

    postgres: Installed | Existing
    nats: Installed | Existing | None = None
    replicas: list[Replica] = []
    scheduled: bool = False
    """Keep the schedule: poll the sources, publish daily and apply retention."""


class ProcessState(BaseModel, frozen=True):
    name: str
    pid: int | None
    started_at: datetime | None = None
    restarts: int = 0
    failure: str | None = None
    """Set while the process keeps dying soon after each start."""


class Report(BaseModel, frozen=True):
    """From the supervisor, once it has acted on a command's needs, and at every later change."""

    pid: int
    database_url: str | None
    nats_url: str | None
    scheduled: bool
    processes: list[ProcessState]
    error: str | None = None
    """Why a server cannot be made ready."""
