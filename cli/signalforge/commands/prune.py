"""`signalforge prune`: apply the retention setting now."""

from signalforge import retention, stack, terminal
from signalforge.home import Home
from signalforge_shared.errors import BadInputError


def command() -> None:
    """Remove the items older than `retention_days` that nothing cites. `up` and `run` do this
    themselves."""
    print(f"Pruned {terminal.count(stack.run(_prune(Home.locate())), 'item')}.")


async def _prune(home: Home) -> int:
    if not (settings := home.settings()).retention_days:
        raise BadInputError(f"{home.config_file} sets no retention_days, so everything is kept.")
    async with stack.open_stack(home) as running:
        return await retention.apply(running.pool, settings)
