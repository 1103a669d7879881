"""`signalforge up`: the whole stack, until it is interrupted."""

import asyncio
import contextlib
import time
from typing import Annotated

import typer

from signalforge import closing, needs, packs, retention, serving, settings_file, stack, terminal
from signalforge.commands.options import HostOption, PortOption
from signalforge.home import Home
from signalforge.needs import Address
from signalforge.stack import Stack
from signalforge_reader.queries import operations
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import OUTAGES
from signalforge_shared.errors import BadInputError, SignalForgeError
from signalforge_shared.store import briefs, sources
from signalforge_shared.store.lineages import DEFAULT

_RETENTION_SECONDS = 6 * 3600


def command(
    port: PortOption = None,
    host: HostOption = None,
    collectors: Annotated[
        int | None, typer.Option(min=1, max=32, help="How many collectors to run.")
    ] = None,
    pack: Annotated[
        list[str] | None, typer.Option(help="A starter pack to follow; see `sources packs`.")
    ] = None,
) -> None:
    """Start everything, publish a first brief if there is none, serve the reader, and keep the
    schedule. Ctrl-C stops it all."""
    home = Home.locate()
    if pack:
        settings_file.add_sources(home, packs.sources_of(pack))
    settings = home.settings(starter=True)
    host = host or settings.reader.host
    port = serving.free_port(host, settings.reader.port if port is None else port)
    with contextlib.suppress(KeyboardInterrupt):
        stack.run(_up(home, settings, (host, port), collectors))
    terminal.say("Stopped.")


async def _up(home: Home, settings: Settings, reader: Address, collectors: int | None) -> None:
    services = stack.services_for(settings, collectors)
    owner = None if home.is_composed else serving.owner_address(settings.owner, reader[1])
    async with stack.open_stack(
        home, services, scheduled=True, reader=reader, owner=owner
    ) as running:
        if owner:
            await serving.address_once_ready(running, *owner)
        address = await serving.address_once_ready(running, *reader)
        if owner:
            terminal.say(f"To make it yours, open this once: {address}#/owner/{home.owner_token}")
        print(f"The reader is at {address}", flush=True)
        terminal.say(
            f"A brief comes daily at {settings.publish_at:%H:%M} ({settings.timezone}). Ctrl-C stops."
        )
        if not settings.sources:
            terminal.say(
                "The watchlist is empty: add to it in the reader, or with `sources add URL`."
            )
        watch = _Watch(running, reader, owner, collectors)
        with terminal.Progress() as progress:
            while True:
                with contextlib.suppress(*OUTAGES):  # the supervisor is restarting Postgres
                    await watch.look(progress)
                await asyncio.sleep(10 if watch.has_brief else 0.5)


class _Watch:
    """Tells the user what happens, and keeps the services' keys in step with the settings."""

    def __init__(
        self, running: Stack, reader: Address, owner: Address | None, collectors: int | None
    ) -> None:
        self._stack, self._collectors = running, collectors
        self._reader, self._owner = reader, owner
        self._said: dict[str, str | None] = {}
        self._latest: int | None = None
        self._stamps: list[float] = []
        self._retain_at = 0.0
        self.has_brief = False

    async def look(self, progress: terminal.Progress) -> None:
        self._say("failure", self._stack.failure())
        self._follow_settings()
        ended = await self._stack.pool.fetchrow(
            """
            SELECT id, failure FROM editions WHERE lineage = $1 AND state IN ('published', 'failed')
            ORDER BY id DESC LIMIT 1
            """,
            DEFAULT,
        )
        self.has_brief = bool(ended)
        if ended and self._latest not in (None, ended["id"]):
            await self._announce(ended["id"], ended["failure"])
        self._latest = ended["id"] if ended else 0
        if not ended:
            await self._first_brief(progress)
        if time.monotonic() > self._retain_at:
            self._retain_at = time.monotonic() + _RETENTION_SECONDS
            with contextlib.suppress(BadInputError):
                await retention.apply(self._stack.pool, self._stack.home.settings())

    def _follow_settings(self) -> None:
        home, link = self._stack.home, self._stack.link
        files = (home.config_file, home.path / ".env", home.token_file)
        stamps = [file.stat().st_mtime for file in files if file.exists()]
        if link and stamps != self._stamps:
            self._stamps = stamps
            try:
                services = stack.services_for(home.settings(), self._collectors)
                link.need(
                    needs.of(home, services, scheduled=True, reader=self._reader, owner=self._owner)
                )
            except SignalForgeError as error:
                terminal.say(f"{error}\nThe previous settings stay in force.")

    async def _announce(self, edition_id: int, failure: str | None) -> None:
        if not (brief := await briefs.of_edition(self._stack.pool, edition_id)):
            terminal.error(f"The edition failed, and its changes carry forward. {failure}")
            return
        terminal.say(f"Published the brief of {brief.date}: {closing.summary(brief)}.")
        for degradation in brief.degraded:
            terminal.say(degradation.message)

    async def _first_brief(self, progress: terminal.Progress) -> None:
        now = await operations.progress(self._stack.pool, DEFAULT)
        items = terminal.count(now.items, "item")
        if now.closing:
            progress.update(f"Judging {items} for the first brief")
        elif now.sources_failing == now.sources > 0:
            failures = closing.source_failures(await sources.health(self._stack.pool, DEFAULT))
            self._say(
                "sources",
                f"Every source failed, so there is no brief yet. They will be tried again.\n{failures}",
            )
        elif now.sources:
            progress.update(f"Collecting: {now.sources_tried} of {now.sources} sources, {items}")

    def _say(self, topic: str, message: str | None) -> None:
        if message and message != self._said.get(topic):
            terminal.error(message)
        self._said[topic] = message
