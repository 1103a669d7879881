"""A small disk and a network of a run's own, which it can break without touching the machine's.

They are Linux namespaces, which need no privilege and vanish with the last process in them.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import socket
import struct
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from signalforge.servers import nats, postgres

_DISK_MB = 768  # it is held in memory
_ENTERED = "SIGNALFORGE_ENCLOSED"
# Any user but root, whom Postgres refuses.
_UNSHARE = ("unshare", "--map-user=1000", "--map-group=1000", "--keep-caps", "--mount", "--net")
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_MNT_DETACH = 2


@dataclass(frozen=True)
class Enclosure:
    folder: Path

    @staticmethod
    def restart_inside() -> None:
        """Start this program again in the namespaces, unless it is there already."""
        if os.environ.get(_ENTERED) == str(os.getpid()):
            return
        told = {  # nothing can be downloaded in there
            _ENTERED: str(os.getpid()),
            "SIGNALFORGE_CACHE": str(postgres.install().parents[2]),
            "SIGNALFORGE_NATS_BINARY": str(nats.install()),
        }
        os.execvpe(_UNSHARE[0], [*_UNSHARE, sys.executable, *sys.orig_argv[1:]], os.environ | told)

    @classmethod
    @contextlib.contextmanager
    def at(cls, folder: Path) -> Iterator[Self]:
        """Put the disk at this empty folder, and bring the network up."""
        if os.environ.get(_ENTERED) != str(os.getpid()):
            raise RuntimeError("This would break the machine's own network: call restart_inside.")
        libc, path = ctypes.CDLL(None, use_errno=True), os.fsencode(folder)
        if libc.mount(b"tmpfs", path, b"tmpfs", 0, f"size={_DISK_MB}m".encode()):
            raise OSError(ctypes.get_errno(), "Cannot mount a tmpfs", str(folder))
        _set_loopback(up=True)
        try:
            yield cls(folder)
        finally:
            libc.umount2(path, _MNT_DETACH)

    @contextlib.contextmanager
    def disk_full(self) -> Iterator[None]:
        with tempfile.TemporaryFile(dir=self.folder, buffering=0) as ballast:
            try:
                for _ in range(_DISK_MB):
                    ballast.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
            yield

    @contextlib.contextmanager
    def network_down(self) -> Iterator[None]:
        _set_loopback(up=False)
        try:
            yield
        finally:
            _set_loopback(up=True)


def _set_loopback(*, up: bool) -> None:
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP if up else 0))
