"""Where things lie in a home. The supervisor needs no more, and so does not load the settings."""

import contextlib
import os
import secrets
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from signalforge.credentials import Credentials


@dataclass(frozen=True)
class HomeFolder:
    path: Path

    @property
    def config_file(self) -> Path:
        chosen = os.environ.get("SIGNALFORGE_CONFIG") if self.is_composed else None
        return Path(chosen) if chosen else self.path / "signalforge.toml"

    @property
    def is_composed(self) -> bool:
        """Something else runs the servers and services, as compose does."""
        return "SIGNALFORGE_COMPOSE_POSTGRES" in os.environ

    def log_of(self, process: str) -> Path:
        return self._folder("logs") / f"{process}.log"

    def run_file(self, name: str) -> Path:
        """A lock or pid file, which means nothing once the stack has stopped."""
        return self._folder("run") / name

    @cached_property
    def credentials(self) -> Credentials:
        file = self.path / "secret"
        create_once(file, secrets.token_hex(32))
        return Credentials(file.read_text().strip())

    def _folder(self, name: str) -> Path:
        folder = self.path / name
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder


def create_once(file: Path, text: str) -> None:
    """Write a private file unless it exists. It appears whole, and of two writers one wins."""
    if file.exists():
        return
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=file.parent) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, file)
