"""`signalforge parked`: events that a service has set aside. `status` lists them."""

from typing import Annotated

import typer

from signalforge import stack, terminal
from signalforge.home import Home
from signalforge_shared.errors import BadInputError
from signalforge_shared.store import parking

command = typer.Typer(
    no_args_is_help=True, help="Retry or drop parked events. `status` lists them."
)

Numbers = Annotated[
    list[int] | None, typer.Argument(min=1, max=2**62, help="The default is all of them.")
]


@command.command()
def retry(numbers: Numbers = None) -> None:
    """Send parked events again. They are handled now, or when the services next run."""
    print(f"Sent {terminal.count(stack.run(_release(numbers, retry=True)), 'event')} again.")


@command.command()
def drop(numbers: Numbers = None) -> None:
    """Forget parked events. Work that is still undone will be announced again."""
    print(f"Dropped {terminal.count(stack.run(_release(numbers, retry=False)), 'event')}.")


async def _release(numbers: list[int] | None, *, retry: bool) -> int:
    async with stack.open_stack(Home.locate()) as running:
        count = await parking.release(running.pool, numbers or None, retry=retry)
    if numbers and not count:
        raise BadInputError("No parked event has that number. `signalforge status` lists them.")
    return count
