"""`signalforge sources`: the watchlist."""

import asyncio
import difflib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from signalforge import needs, packs, settings_file, terminal
from signalforge.commands.options import JsonOption
from signalforge.home import Home
from signalforge_collector import discovery, looking_up
from signalforge_collector.discovery import Found
from signalforge_collector.feeds import opml
from signalforge_collector.web.client import Web
from signalforge_shared import addresses
from signalforge_shared.config.sources import (
    FeedSettings,
    ImapSettings,
    PageSettings,
    RedditSettings,
    SourceSettings,
)
from signalforge_shared.errors import BadInputError, SignalForgeError

command = typer.Typer(no_args_is_help=True, help="Show and change the watchlist.")

Name = Annotated[str | None, typer.Option(help="What to call it.")]


@command.command()
def add(
    url: Annotated[
        str,
        typer.Argument(
            help="A feed, a site, a news page or changelog, a page on a service such as GitHub or "
            "Bluesky, @name@server, or imaps://USER@HOST/FOLDER."
        ),
    ],
    name: Name = None,
    check: Annotated[
        bool, typer.Option(help="Fetch it first. Without, it is taken to be a feed.")
    ] = True,
    page: Annotated[
        bool, typer.Option("--page", help="Read the page's own list, even if it has a feed.")
    ] = False,
    selector: Annotated[
        str | None, typer.Option(help="A CSS selector for the page's entries. Implies --page.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be added, and add nothing.")
    ] = False,
) -> None:
    """Add a source. A running stack picks it up."""
    home = Home.locate()
    settings = home.settings()
    given = url.strip()
    source, url = looking_up.guess(given)
    if (page or selector) and not discovery.account(given):
        source = PageSettings(url=url, selector=selector)
    found = Found(source)
    # The look-up must take the collector's way out, through a proxy that `.env` may name.
    os.environ.update(needs.inherited_by("collector", settings, home.environment()))
    if check and (dry_run or found.source.id not in settings.watchlist):
        found = asyncio.run(_look_up(found.source, url, home))
    source = found.source.model_copy(update={"name": name or found.source.name})
    if dry_run:
        outcome = "Would add"
    else:
        outcome = "Added" if settings_file.add_sources(home, [source]) else "Already listed:"
    print(terminal.inert("\n".join([f"{outcome} {_described(source)}", *_preview(found)])))
    if advice := _advice(source, home):
        terminal.say(advice)


@command.command("packs")
def list_packs() -> None:
    """List the starter packs."""
    print(packs.menu())
    terminal.say("Add some with `signalforge sources add-pack NAME...`.")


@command.command("add-pack")
def add_pack(names: Annotated[list[str], typer.Argument(help="The packs' names.")]) -> None:
    """Add the sources of some starter packs. Nothing is fetched."""
    offered = packs.sources_of(names)
    added = settings_file.add_sources(Home.locate(), offered)
    known = len(offered) - len(added)
    print(
        f"Added {terminal.count(len(added), 'source')}" + f"; {known} already listed" * bool(known)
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


async def _look_up(source: SourceSettings, url: str, home: Home) -> Found:
    web = Web(home.settings().collector)
    try:
        return await looking_up.look_up(web, source, url, home.environment())
    except looking_up.UnreadableError as error:
        raise SignalForgeError(f"{error} Use --no-check to add it anyway.") from None
    finally:
        await web.close()


def _advice(source: SourceSettings, home: Home) -> str | None:
    """What the source will still need."""
    keys, file = home.environment(), home.path / ".env"
    if isinstance(source, ImapSettings) and not keys.get(source.password_env):
        return f"It needs an app password: set {source.password_env} in {file}."
    if isinstance(source, RedditSettings) and not keys.get(source.client_id_env):
        return (
            "Reddit is reported to refuse anonymous readers. If it does, set "
            f"{source.client_id_env} and {source.client_secret_env} in {file}."
        )
    return None


def _preview(found: Found) -> Iterator[str]:
    if not found.way:
        return
    yield f"Found {terminal.count(found.total, 'entry', 'entries')} by its {found.way}:"
    for entry in found.preview:
        day = f"{entry.published:%Y-%m-%d}" if entry.published else "no date"
        yield f"  {day:<10}  {entry.title.raw}\n{'':<14}{entry.url}"


def _is_meant(source: SourceSettings, given: str) -> bool:
    if account := discovery.account(given):
        return account.id == source.id
    url = given if "://" in given else f"https://{given}"
    if not addresses.clean(url):
        return given.lower() == source.label.lower()
    known = discovery.recognise(url) or discovery.mastodon_profile(url)
    same_address = addresses.canonical(url) == addresses.canonical(source.address)
    return (
        given.lower() == source.label.lower()
        or same_address
        or bool(known and known.id == source.id)
    )


def _described(source: SourceSettings) -> str:
    if not isinstance(source, FeedSettings | PageSettings):
        return source.label
    address = addresses.clean(source.url)
    return f"{source.name} ({address})" if source.name else address


def _table(sources: list[SourceSettings]) -> str:
    return "\n".join(f"{source.id}  {_described(source)}" for source in sources)
