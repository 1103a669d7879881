"""`signalforge lineage`: the separate histories in a home."""

from typing import Annotated

import typer

from signalforge import stack, terminal
from signalforge.home import Home
from signalforge_shared.errors import BadInputError
from signalforge_shared.store import lineages

command = typer.Typer(no_args_is_help=True, help="List and remove lineages.")


@command.command("list")
def list_lineages() -> None:
    """List the lineages, with their items and briefs."""
    stack.run(_list())


@command.command()
def remove(name: Annotated[str, typer.Argument(help="Any but `default`.")]) -> None:
    """Remove a lineage and all that it holds."""
    if name == lineages.DEFAULT:
        raise BadInputError("`default` is your own history, and cannot be removed.")
    stack.run(_remove(name))
    print(f"Removed {name}.")


async def _list() -> None:
    async with stack.open_stack(Home.locate()) as running:
        rows = await running.pool.fetch(
            """
            SELECT name, (SELECT count(*) FROM items WHERE lineage = name) AS items,
                   (SELECT count(*) FROM briefs WHERE lineage = name) AS briefs
            FROM lineages ORDER BY created_at
            """
        )
    for name, items, briefs in rows:
        print(f"{name}: {terminal.count(items, 'item')}, {terminal.count(briefs, 'brief')}")


async def _remove(name: str) -> None:
    async with stack.open_stack(Home.locate()) as running:
        await running.require_lineage(name)
        await lineages.remove(running.pool, name)
