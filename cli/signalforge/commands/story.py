"""`signalforge story`: correct what the curator made of the news."""

from collections.abc import Awaitable, Callable
from typing import Annotated

import typer

from signalforge import correcting, stack, terminal
from signalforge.commands.options import LineageOption
from signalforge.home import Home
from signalforge_shared.correcting.pen import Pen
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.store.corrections import standing
from signalforge_shared.store.lineages import DEFAULT

command = typer.Typer(
    no_args_is_help=True,
    help="Correct a story. Later briefs follow the correction; published ones never change.",
)

Story = Annotated[str, typer.Argument(help="A story's id, or the address of one of its articles.")]


@command.command()
def merge(one: Story, other: Story, lineage: LineageOption = DEFAULT) -> None:
    """Make two stories one. The older keeps its id, and both ids go on working."""

    async def write(pen: Pen) -> str:
        return await pen.merge(await pen.story(one), await pen.story(other))

    correct(lineage, write)


@command.command()
def split(
    story: Story,
    articles: Annotated[
        list[str], typer.Argument(help="The addresses or ids of those that leave.")
    ],
    lineage: LineageOption = DEFAULT,
) -> None:
    """Move articles into a story of their own, which no judge will merge back."""

    async def write(pen: Pen) -> str:
        return await pen.split(await pen.story(story), articles)

    correct(lineage, write)


@command.command()
def retype(
    story: Story,
    change_type: Annotated[ChangeType, typer.Argument(case_sensitive=False)],
    article: Annotated[str | None, typer.Option(help="The default is its latest change.")] = None,
    lineage: LineageOption = DEFAULT,
) -> None:
    """Give a change another type. Later items are weighed against the corrected story."""

    async def write(pen: Pen) -> str:
        return await pen.retype(await pen.story(story), change_type, article)

    correct(lineage, write)


@command.command()
def mute(story: Story, lineage: LineageOption = DEFAULT) -> None:
    """Keep a story out of later briefs. Its ledger goes on."""

    async def write(pen: Pen) -> str:
        return await pen.note("mute", await pen.story(story))

    correct(lineage, write)


@command.command()
def follow(
    story: Annotated[
        str, typer.Argument(help="A story's id, an article's address, or a topic such as \"curl\".")
    ],
    alert: Annotated[
        bool, typer.Option("--alert", help="Tell me of a topic's news at once, between briefs.")
    ] = False,
    lineage: LineageOption = DEFAULT,
) -> None:
    """Raise a story's changes, or a topic's news, in later briefs. `undo` ends it."""
    correct(lineage, lambda pen: pen.follow(story, alert=alert))
    if alert and not any(target.alerts for target in Home.locate().settings().notify):
        terminal.say("Alerts go to the [[notify]] targets, and none is set up to take them.")


@command.command()
def undo(
    number: Annotated[
        int | None, typer.Argument(min=1, max=2**62, help="The default is the latest.")
    ] = None,
    lineage: LineageOption = DEFAULT,
) -> None:
    """Undo a correction, or a piece of feedback."""
    correct(lineage, lambda pen: pen.undo(number))


@command.command()
def corrections(lineage: LineageOption = DEFAULT) -> None:
    """List the corrections and feedback that stand."""

    async def read() -> str:
        async with stack.open_stack(Home.locate()) as running:
            await running.require_lineage(lineage)
            made = reversed(await standing(running.pool, lineage))
        return "\n".join(f"{c.number}  {c.story_id or '-'}  {c.what.raw}" for c in made)

    print(terminal.inert(stack.run(read())) or "There are none.")


def correct(lineage: str, write: Callable[[Pen], Awaitable[str]]) -> None:
    async def within_stack() -> str:
        async with stack.open_stack(Home.locate()) as running:
            await running.require_lineage(lineage)
            async with correcting.pen(running.pool, lineage) as pen:
                return await write(pen)

    print(terminal.inert(stack.run(within_stack())))
