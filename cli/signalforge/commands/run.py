"""`signalforge run`: collect now, close the edition, print the brief."""

import asyncio
from typing import Annotated

import typer

from signalforge import closing, retention, showing, stack, terminal
from signalforge.home import Home
from signalforge.stack import Stack
from signalforge_collector import watchlist
from signalforge_collector.intake import progress as intake_progress
from signalforge_notifier import messages
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import transaction
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.errors import BadInputError, SignalForgeError
from signalforge_shared.store import briefs, editions, sources
from signalforge_shared.store.lineages import DEFAULT

_DELIVERY_SECONDS = 90


def command(
    form: Annotated[
        showing.Format | None, typer.Option("--format", help="The default suits a terminal.")
    ] = None,
) -> None:
    """Collect now, close the edition, print the brief and exit. With nothing new, print the
    latest brief."""
    home = Home.locate()
    settings = home.settings(starter=True)
    if not settings.sources:
        raise BadInputError(
            f"{home.config_file} lists no sources: add one with `signalforge sources add URL`."
        )
    showing.show(stack.run(_run(home, settings)), form)


async def _run(home: Home, settings: Settings) -> Brief:
    async with stack.open_stack(home, stack.services_for(settings)) as running:
        await _collect(running, settings)
        brief = None
        for edition in await editions.unfinished(running.pool, DEFAULT):
            if edition.close_requested_at:  # by the schedule, or by a run that was cut off
                brief = await closing.brief_of(running, edition.id)
        health = await sources.health(running.pool, DEFAULT)
        all_failed = all(source.state in ("failing", "disabled") for source in health)
        failures = closing.source_failures(health)
        if await editions.has_news(running.pool, DEFAULT) or not (
            all_failed or await briefs.latest(running.pool, DEFAULT)
        ):
            async with transaction(running.pool) as connection:
                edition_id = await editions.request_close(connection, DEFAULT)
            brief = await closing.brief_of(running, edition_id)
        if all_failed and not brief:
            raise SignalForgeError(f"Every source failed, so no brief was published.\n{failures}")
        if failures:
            terminal.say(f"Some sources have problems:\n{failures}")
        if not brief:
            terminal.say("Nothing is new. This is the latest brief.")
        elif settings.notify:
            await _see_delivered(running, settings, brief)
        await retention.apply(running.pool, settings)
        brief = brief or await briefs.latest(running.pool, DEFAULT)
        assert brief
        return brief


async def _collect(running: Stack, settings: Settings) -> None:
    async with transaction(running.pool) as connection:
        await watchlist.follow(connection, settings)
        await watchlist.request(connection, due_only=False)
        began = await connection.fetchval("SELECT now()")

    async def look() -> bool | None:
        total = len(settings.watchlist)
        waiting = await running.pool.fetchval(
            "SELECT count(*) FROM sources WHERE requested_at <= $1", began
        )
        standing = f"Collecting: {total - waiting} of {terminal.count(total, 'source')}"
        stored, storing = await intake_progress.read(running.pool, DEFAULT)
        progress.update(standing + f", storing {stored:,} of {storing:,} items" * bool(storing))
        return not waiting or None

    terminal.say(f"Collecting from {terminal.count(len(settings.watchlist), 'source')}")
    with terminal.Progress() as progress:
        await running.until(look)


async def _see_delivered(running: Stack, settings: Settings, brief: Brief) -> None:
    """Keep the notifier running until each target has the brief, or has put it off."""
    takers = [target for target in settings.notify if target.daily]
    if not (awaited := sum(bool(messages.part_for(target, brief)) for target in takers)):
        return

    async def look() -> list[str] | None:
        rows = await running.pool.fetch(
            """
            SELECT target, max(error) FILTER (WHERE state <> 'sent') AS error,
                   bool_and(state = 'sent') AS sent,
                   bool_or(state = 'failed' OR next_try_at > now() + interval '10 seconds') AS put_off
            FROM deliveries
            WHERE message = (SELECT 'brief:' || max(edition_id) FROM briefs WHERE lineage = $1) GROUP BY 1
            """,
            DEFAULT,
        )
        if sum(row["sent"] or row["put_off"] for row in rows) < awaited:
            return None
        return [
            f"Sent to {r['target']}." if r["sent"] else f"Not sent to {r['target']}: {r['error']}"
            for r in rows
        ]

    try:
        terminal.say("\n".join(await asyncio.wait_for(running.until(look), _DELIVERY_SECONDS)))
    except TimeoutError:
        terminal.say("The brief has not reached every target yet. The next run tries again.")
