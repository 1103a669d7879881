"""`signalforge replay`: dated items through the real services."""

from pathlib import Path
from typing import Annotated

import typer

from signalforge import closing, replaying, stack, terminal
from signalforge.commands.options import LineageOption
from signalforge.home import Home
from signalforge_collector import replay_file
from signalforge_collector.entries import Entry
from signalforge_shared.domain.briefs import Brief


def command(
    file: Annotated[
        Path, typer.Argument(help="JSON Lines with id, published, url, title and text.")
    ],
    lineage: LineageOption,
) -> None:
    """Send dated items through the services, one edition for each UTC date, with that date as the
    clock. Nothing is fetched. Run again, it resumes."""
    replaying.require_own_lineage(lineage)
    with terminal.Progress() as progress:
        entries = replay_file.read(file, lambda line: progress.update(f"Reading line {line:,}"))
    if not stack.run(_replay(entries, lineage)):
        terminal.say(f"The lineage {lineage} already has all of these items.")
    terminal.say(f"Read it with `signalforge brief --lineage {lineage}`.")


async def _replay(entries: list[Entry], lineage: str) -> int:
    async with stack.open_stack(Home.locate(), stack.PIPELINE) as running:
        return await replaying.replay(running, entries, lineage, published=_report)


def _report(brief: Brief) -> None:
    print(f"{brief.date}: {closing.summary(brief)}", flush=True)
    for degradation in brief.degraded:
        terminal.say(f"  {degradation.message}")
