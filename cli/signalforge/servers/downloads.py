"""Installing conda-forge packages into the cache that all homes share."""

import asyncio
import os
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock


class DownloadError(Exception):
    """One way of getting a server failed. The caller knows the remedy, or another way."""


@contextmanager
def installing(prefix: Path) -> Iterator[None]:
    """Hold the lock on `prefix`, and keep new files readable by the user that Postgres runs as."""
    umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.with_name(f"{prefix.name}.lock")):
            yield
    finally:
        os.umask(umask)


def is_installed(prefix: Path) -> bool:
    return (prefix / ".installed").exists()


def install_from_conda_forge(specs: list[str], prefix: Path, *, title: str) -> None:
    """Install `specs` into `prefix`, unless a finished install is there."""
    if is_installed(prefix):
        return
    with installing(prefix):
        if is_installed(prefix):
            return
        shutil.rmtree(prefix, ignore_errors=True)
        # A thread, because the caller may be inside an event loop.
        with ThreadPoolExecutor(max_workers=1) as thread:
            try:
                thread.submit(asyncio.run, _install(specs, prefix, title)).result()
            except Exception as error:  # rattler's exceptions have no common base
                raise DownloadError(str(error).strip().partition("\n")[0]) from error
        (prefix / ".installed").touch()


async def _install(specs: list[str], prefix: Path, title: str) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    channel = os.environ.get("SIGNALFORGE_CONDA_CHANNEL", "conda-forge")
    records = await solve(
        [channel],
        specs,
        gateway=Gateway(cache_dir=prefix.parent / "repodata"),
        virtual_packages=VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Downloading {title} ({megabytes:.0f} MB, once)", file=sys.stderr)
    await install(
        records, target_prefix=prefix, cache_dir=prefix.parent / "packages", show_progress=False
    )
