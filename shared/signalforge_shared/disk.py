"""Telling a full disk from the many failures that it causes."""

import shutil
from pathlib import Path

# Postgres stops when it cannot add a 16 MB file to its log, so a disk is full before it is at zero.
LEAST_FREE_BYTES = 32_000_000


def shortage(folder: Path) -> str | None:
    """What to tell the user, if the disk that holds this folder is full."""
    try:
        free = shutil.disk_usage(folder).free
    except FileNotFoundError:
        return None
    if free >= LEAST_FREE_BYTES:
        return None
    return (
        f"The disk that holds {folder} is full (under {LEAST_FREE_BYTES / 1e6:.0f} MB free). "
        "Free some space: what is stored is safe."
    )
