"""`signalforge restore`."""

import zipfile
from pathlib import Path
from typing import Annotated

import typer

from signalforge import backups, stack, terminal
from signalforge.home import Home
from signalforge_reader.queries import operations
from signalforge_shared.errors import SignalForgeError


def command(
    file: Annotated[Path, typer.Argument(help="A file from `signalforge backup`.")],
) -> None:
    """Load a backup into an empty home. One from an older version is migrated."""
    home = Home.locate()
    archive, manifest = backups.open_backup(file)
    with archive:
        stack.run(_restore(home, archive, manifest))
        for kept in backups.restore_files(home, archive):
            terminal.say(f"This home has its own {kept.stem}, so the backup's is at {kept}")
    rows = manifest.rows
    print(
        f"Restored {terminal.count(rows['items'], 'item')} and {terminal.count(rows['briefs'], 'brief')}."
    )


async def _restore(home: Home, archive: zipfile.ZipFile, manifest: backups.Manifest) -> None:
    async with stack.open_stack(home) as running:
        if await operations.heartbeats(running.pool):
            raise SignalForgeError("The services are running: stop them, then restore.")
        await backups.restore(running.pool, archive, manifest)
