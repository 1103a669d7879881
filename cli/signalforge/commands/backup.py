"""`signalforge backup`."""

import datetime
from pathlib import Path
from typing import Annotated

import typer

from signalforge import backups, stack, terminal
from signalforge.home import Home
from signalforge_shared.errors import BadInputError


def command(
    file: Annotated[
        Path | None, typer.Argument(help="The default is signalforge-DATE.zip here.")
    ] = None,
    force: Annotated[bool, typer.Option(help="Replace the file if it exists.")] = False,
) -> None:
    """Write every lineage, the settings and the policies to one file. Keys are left out."""
    name = f"signalforge-{datetime.datetime.now(datetime.UTC):%Y%m%d-%H%M%S}.zip"
    file = file / name if file and file.is_dir() else file or Path(name)
    if file.exists() and not force:
        raise BadInputError(f"{file} exists: choose another name, or add --force.")
    rows = stack.run(_back_up(file)).rows
    terminal.say(
        f"Saved {terminal.count(rows['items'], 'item')} and {terminal.count(rows['briefs'], 'brief')}."
    )
    print(file)


async def _back_up(file: Path) -> backups.Manifest:
    async with stack.open_stack(Home.locate()) as running:
        return await backups.write(running.pool, running.home, file)
