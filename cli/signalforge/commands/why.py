"""`signalforge why`: the path of one article."""

from typing import Annotated

import typer

from signalforge import stack, terminal
from signalforge.commands.options import JsonOption, LineageOption
from signalforge.home import Home
from signalforge_reader.queries import why
from signalforge_shared import addresses
from signalforge_shared.errors import BadInputError
from signalforge_shared.store.lineages import DEFAULT


def command(
    url: Annotated[
        str, typer.Argument(help="The article's address. Tracking parameters do not matter.")
    ],
    as_json: JsonOption = False,
    lineage: LineageOption = DEFAULT,
) -> None:
    """Follow one article from its collection to the brief, or to where it stopped."""
    if "." not in url or not addresses.clean(url if "://" in url else f"https://{url}"):
        raise BadInputError(f"{url!r} is not a web address.")
    trace = stack.run(_trace(url, lineage))
    print(
        trace.model_dump_json(indent=2)
        if as_json
        else terminal.inert("\n".join(step.raw for step in trace.steps))
    )


async def _trace(url: str, lineage: str) -> why.Trace:
    home = Home.locate()
    language = home.settings().language
    async with stack.open_stack(home) as running:
        await running.require_lineage(lineage)
        return await why.trace(running.pool, lineage, url, language)
