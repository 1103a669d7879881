"""`signalforge export`: a lineage's rows as JSON Lines."""

import contextlib
import sys
from typing import Annotated

import typer

from signalforge import exports, stack
from signalforge.commands.options import LineageOption
from signalforge.home import Home
from signalforge_shared.store.lineages import DEFAULT


def command(
    what: Annotated[exports.Kind, typer.Argument(help="The rows to write.")],
    lineage: LineageOption = DEFAULT,
) -> None:
    """Write rows to standard output, one JSON object a line. `labels` turns your corrections into
    a file for `eval` and `tune`."""
    stack.run(_export(what, lineage))


async def _export(what: exports.Kind, lineage: str) -> None:
    async with stack.open_stack(Home.locate()) as running:
        await running.require_lineage(lineage)
        async with contextlib.aclosing(exports.lines(running.pool, what, lineage)) as lines:
            async for line in lines:
                sys.stdout.write(line + "\n")
