"""Folders that only their owner may enter."""

import hashlib
import os
import stat
from pathlib import Path

from signalforge.processes import Account
from signalforge_shared.errors import SignalForgeError


def for_socket(owner: Path, secret: str) -> Path:
    """A short, stable and unguessable folder for the socket that belongs to `owner`.

    A socket's path is limited to about 100 bytes, which a home's own path may exceed.
    """
    digest = hashlib.sha256(os.fsencode(owner) + secret.encode()).hexdigest()
    return Path("/tmp") / f"signalforge-{digest[:16]}"


def make_private(folder: Path, account: Account | None = None) -> None:
    """Create `folder` for us, or for `account`."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    require_ours(folder, account)
    folder.chmod(0o700)
    if account:
        os.chown(folder, account.uid, account.gid)


def require_ours(folder: Path, account: Account | None = None) -> None:
    """Refuse a folder that somebody else put there."""
    found = folder.lstat()
    owners = {os.geteuid(), account.uid} if account else {os.geteuid()}
    if stat.S_ISLNK(found.st_mode) or found.st_uid not in owners:
        raise SignalForgeError(
            f"{folder} belongs to another user: run as that user, or use another home."
        )
