"""`signalforge sources`: the watchlist."""

import asyncio
import difflib
import json
import os
from pathlib import Path
from typing import Annotated

import typer

from signalforge import needs, settings_file, terminal
from signalforge.commands.options import JsonOption
from signalforge.home import Home
from signalforge_collector import discovery
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import opml
from signalforge_collector.feeds.documents import NotAFeedError
from signalforge_collector.web.client import Web
from signalforge_shared import addresses
from signalforge_shared.config.settings import Settings
from signalforge_shared.config.sources import FeedSettings, SourceSettings, YouTubeSettings
from signalforge_shared.errors import BadInputError, SignalForgeError

command = typer.Typer(no_args_is_help=True, help="Show and change the watchlist.")

Name = Annotated[str | None, typer.Option(help="What to call it.")]


@command.command()
def add(
    url: Annotated[
        str, typer.Argument(help="A feed, a site, or a GitHub, Reddit, YouTube or arXiv page.")
    ],
    name: Name = None,
    check: Annotated[
        bool, typer.Option(help="Fetch it first. Without, it is taken to be a feed.")
    ] = True,
) -> None:
    """Add a source. A running stack picks it up."""
    home = Home.locate()
    settings = home.settings()
    url = url.strip() if "://" in url else f"https://{url.strip()}"
    if not addresses.clean(url):
        raise BadInputError("That is not a web address. It should start with http:// or https://.")
    source = discovery.recognise(url) or FeedSettings(url=url)
    if check and source.id not in settings.watchlist:
        # The look-up must take the collector's way out, through a proxy that `.env` may name.
        os.environ.update(needs.inherited_by("collector", settings, home.environment()))
        source = asyncio.run(_look_up(source, url, settings))
    source = source.model_copy(update={"name": name or source.name})
    added = settings_file.add_sources(home, [source])
    print(
        terminal.inert(
            f"Added {_described(source)}" if added else f"Already listed: {_described(source)}"
        )
    )


@command.command()
def remove(source: Annotated[str, typer.Argument(help="Its address, name or id.")]) -> None:
    """Remove a source. What it has collected stays."""
    home = Home.locate()
    listed = list(home.settings().watchlist.values())
    found = [each for each in listed if source in (each.id, each.label, each.address)]
    found = found or [each for each in listed if _is_meant(each, source)]
    if len(found) > 1:
        raise BadInputError("Several sources match. Give one of these ids:\n" + _table(found))
    if not found:
        near = difflib.get_close_matches(source, [each.label for each in listed], n=1)
        hint = f"Did you mean {near[0]}?" if near else "`signalforge sources list` shows them."
        raise BadInputError(f"No such source is on the watchlist. {hint}")
    settings_file.remove_source(home, found[0].id)
    print(terminal.inert(f"Removed {_described(found[0])}"))


@command.command("list")
def list_sources(as_json: JsonOption = False) -> None:
    """List the watchlist. `signalforge status` shows its health."""
    listed = list(Home.locate().settings().watchlist.values())
    if as_json:
        print(
            json.dumps(
                [{"id": each.id} | each.model_dump(mode="json") for each in listed], indent=2
            )
        )
    elif listed:
        print(terminal.inert(_table(listed)))
    else:
        terminal.say("The watchlist is empty: add to it with `signalforge sources add URL`.")


@command.command("import")
def import_opml(file: Annotated[Path, typer.Argument(help="An OPML file.")]) -> None:
    """Add the feeds of an OPML file. Nothing is fetched."""
    try:
        found = opml.read(file.read_bytes())
    except OSError as error:
        raise BadInputError(f"Cannot read {file}: {error.strerror}.") from None
    except BadInputError as error:
        raise BadInputError(f"Cannot import {file}: {error}.") from None
    for problem in found.skipped:
        terminal.say(f"Skipped {file}, {problem}.")
    if not found.feeds:
        raise BadInputError(f"{file} lists no feed.")
    added = settings_file.add_sources(Home.locate(), found.feeds)
    known = len(found.feeds) - len(added)
    print(f"Added {terminal.count(len(added), 'feed')}" + f"; {known} already listed" * bool(known))


@command.command("export")
def export_opml() -> None:
    """Write the watchlist's feeds as OPML."""
    listed = Home.locate().settings().watchlist.values()
    feeds = [each for each in listed if isinstance(each, FeedSettings)]
    print(opml.write(feeds), end="")
    if others := len(listed) - len(feeds):
        terminal.say(
            f"OPML holds only feeds, so this leaves out {terminal.count(others, 'other source')}."
        )


async def _look_up(source: SourceSettings, url: str, settings: Settings) -> SourceSettings:
    web = Web(settings.collector)
    try:
        if isinstance(source, YouTubeSettings) and source.channel.startswith("@"):
            return YouTubeSettings(channel=await discovery.channel_id(web, url) or source.channel)
        return await discovery.find_feed(web, url) if isinstance(source, FeedSettings) else source
    except NotAFeedError as error:
        raise BadInputError(f"{source.label}: {error}") from None
    except SourceError as error:
        raise SignalForgeError(
            f"{source.label}: {error} Use --no-check to add it anyway."
        ) from None
    finally:
        await web.close()


def _is_meant(source: SourceSettings, given: str) -> bool:
    url = given if "://" in given else f"https://{given}"
    if not addresses.clean(url):
        return given.lower() == source.label.lower()
    known = discovery.recognise(url)
    same_address = addresses.canonical(url) == addresses.canonical(source.address)
    return (
        given.lower() == source.label.lower()
        or same_address
        or bool(known and known.id == source.id)
    )


def _described(source: SourceSettings) -> str:
    if not isinstance(source, FeedSettings):
        return source.label
    address = addresses.clean(source.url)
    return f"{source.name} ({address})" if source.name else address


def _table(sources: list[SourceSettings]) -> str:
    return "\n".join(f"{source.id}  {_described(source)}" for source in sources)
