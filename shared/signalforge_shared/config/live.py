"""The settings of a running service, which follow the file as the user edits it."""

import contextlib
import tempfile
from pathlib import Path

import structlog

from signalforge_shared.config import loading
from signalforge_shared.config.settings import Settings
from signalforge_shared.errors import BadInputError

log = structlog.get_logger()

MACHINE_ZONE = Path("/etc/localtime")


class LiveSettings:
    """A mistake leaves the last good settings in force.

    A copy of them is kept beside the file, for a service that restarts before it is put right.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp = self._stamps()
        self._last_good = path.with_name(f".{path.name}.last-good")
        try:
            self._settings = self._load() if path.exists() else Settings()
        except BadInputError as error:
            if not self._last_good.exists():
                raise
            log.warning("started with the previous settings", error=str(error))
            self._settings = loading.load(self._last_good)

    def current(self) -> Settings:
        if (stamp := self._stamps()) != self._stamp:
            self._stamp = stamp
            try:
                self._settings = self._load()
            except BadInputError as error:
                log.warning("kept the previous settings", error=str(error))
        return self._settings

    def _load(self) -> Settings:
        text = loading.read_settings(self.path)
        settings = loading.parse(text, Settings, name=str(self.path))
        with contextlib.suppress(OSError):  # under compose, only the collector may write here
            self._keep(text.encode())
        return settings

    def _keep(self, content: bytes) -> None:
        if self._last_good.exists() and self._last_good.read_bytes() == content:
            return
        with tempfile.TemporaryDirectory(dir=self.path.parent, prefix=".") as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)  # an address in it may hold a login
            draft.write_bytes(content)
            draft.replace(self._last_good)

    def _stamps(self) -> list[tuple[int, int, int] | None]:
        """The machine's time zone is a default, so a change of it is a change of the settings."""
        return [_stamp_of(self.path), _stamp_of(MACHINE_ZONE)]


def _stamp_of(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
