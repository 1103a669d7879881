"""The settings of a running service, which follow the file as the user edits it."""

from pathlib import Path

import structlog

from signalforge_shared.config import loading
from signalforge_shared.config.settings import Settings
from signalforge_shared.errors import BadInputError

log = structlog.get_logger()


class LiveSettings:
    """A mistake stops a service from starting. Made later, it leaves the last good settings."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp = self._file_stamp()
        self._settings = loading.load(path, missing_ok=True)

    def current(self) -> Settings:
        if (stamp := self._file_stamp()) != self._stamp:
            self._stamp = stamp
            try:
                self._settings = loading.load(self.path)
            except BadInputError as error:
                log.warning("kept the previous settings", error=str(error))
        return self._settings

    def _file_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size
