"""`signalforge brief`: print a published brief."""

import datetime
from typing import Annotated

import typer

from signalforge import showing, stack
from signalforge.commands.options import LineageOption
from signalforge.home import Home
from signalforge.stack import Stack
from signalforge_reader.queries import briefs as dated
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.errors import BadInputError, SignalForgeError
from signalforge_shared.store import briefs
from signalforge_shared.store.lineages import DEFAULT


def command(
    date: Annotated[
        datetime.datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="The default is the latest."),
    ] = None,
    edition: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="The default is the date's last.")
    ] = None,
    since: Annotated[
        datetime.datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"], help="Catch up: each story from this date on, once, as it stands."
        ),
    ] = None,
    week: Annotated[
        bool, typer.Option("--week", help="The main stories of the last seven days, each once.")
    ] = False,
    form: Annotated[
        showing.Format | None, typer.Option("--format", help="The default suits a terminal.")
    ] = None,
    quotes: Annotated[
        bool,
        typer.Option("--quotes", help="Show the quote behind each sentence. JSON always does."),
    ] = False,
    lineage: LineageOption = DEFAULT,
) -> None:
    """Print a published brief, or several as one. With --since or --week, --date is the last day."""
    day = date.date() if date else None
    if sum(map(bool, (since, week, edition))) > 1:
        raise BadInputError("Give only one of --since, --week and --edition.")
    if since or week:
        brief = stack.run(_catch_up(lineage, since.date() if since else None, day))
    else:
        brief = stack.run(_load(lineage, day, edition))
    showing.show(brief, form, quotes=quotes)


async def _load(lineage: str, date: datetime.date | None, edition: int | None) -> Brief:
    async with stack.open_stack(Home.locate()) as running:
        latest = await _latest(running, lineage)
        edition_id = await dated.edition_id(running.pool, lineage, date or latest.date, edition)
        if not edition_id or not (brief := await briefs.of_edition(running.pool, edition_id)):
            wanted = f"edition {edition}" if edition else "brief"
            raise BadInputError(
                f"There is no {wanted} for {date or latest.date}. The latest brief is of {latest.date}."
            )
        return brief


async def _catch_up(lineage: str, first: datetime.date | None, last: datetime.date | None) -> Brief:
    """With no first day, it is the week's."""
    home = Home.locate()
    most = home.settings().brief.max_stories
    async with stack.open_stack(home) as running:
        latest = await _latest(running, lineage)
        if first:
            brief = await briefs.since(running.pool, lineage, first, last or latest.date)
        else:
            brief = await briefs.of_week(running.pool, lineage, last or latest.date, most)
        if not brief:
            raise BadInputError(f"There is no brief in that time. The latest is of {latest.date}.")
        return brief


async def _latest(running: Stack, lineage: str) -> Brief:
    await running.require_lineage(lineage)
    if not (latest := await briefs.latest(running.pool, lineage)):
        raise SignalForgeError("No brief has been published yet: `signalforge run` makes one.")
    return latest
