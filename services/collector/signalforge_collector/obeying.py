"""Applies the owner's commands that change the settings file."""

import asyncio
import os
from dataclasses import dataclass

from signalforge_collector import looking_up
from signalforge_collector.feeds import opml
from signalforge_collector.web.client import Web
from signalforge_shared.config.editing import SettingsFile
from signalforge_shared.config.live import LiveSettings
from signalforge_shared.config.sources import ImapSettings
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain import commands
from signalforge_shared.domain.commands import Command
from signalforge_shared.errors import BadInputError

_PROBLEMS_NAMED = 5


@dataclass(frozen=True)
class Obeying:
    config: LiveSettings
    web: Web

    async def apply(self, transaction: Connection, lineage: str, command: Command) -> str:
        """Each is safe to repeat, as it must be: the file is no part of the transaction."""
        file = SettingsFile(self.config.path)
        match command:
            case commands.AddSource():
                return await self._add(file, command)
            case commands.RemoveSource():
                if not (source := self.config.current().watchlist.get(command.source_id)):
                    raise BadInputError("That source is not on the watchlist.")
                await asyncio.to_thread(file.remove_source, source.id)
                return f"Removed {source.label}. What it has collected stays."
            case commands.ImportSources():
                return await asyncio.to_thread(_import, file, command.opml)
            case commands.SetInterests():
                await asyncio.to_thread(file.set_interests, command.interests)
                return "Saved. The next brief follows these interests."
        raise BadInputError(f"The collector cannot {command.action}.")

    async def _add(self, file: SettingsFile, command: commands.AddSource) -> str:
        source, url = looking_up.guess(command.url)
        if isinstance(source, ImapSettings):  # the look-up would send the stored password there
            raise BadInputError(
                "A mail folder needs a password: add it with `signalforge sources`."
            )
        source = (await looking_up.look_up(self.web, source, url, os.environ)).source
        named = {"name": command.name or source.name, "folder": command.folder}
        source = source.model_copy(update=named)
        is_new = await asyncio.to_thread(file.add_sources, [source])
        return f"Added {source.label}." if is_new else f"{source.label} is listed already."


def _import(file: SettingsFile, content: bytes) -> str:
    try:
        found = opml.read(content)
    except BadInputError as error:
        raise BadInputError(f"Cannot import the file: {error}.") from None
    skipped = [f"Skipped {problem}." for problem in found.skipped[:_PROBLEMS_NAMED]]
    if len(found.skipped) > len(skipped):
        skipped.append(f"Skipped {len(found.skipped) - len(skipped)} more.")
    if not found.feeds:
        raise BadInputError(" ".join(["The file lists no feed.", *skipped]))
    added = file.add_sources(found.feeds)
    return " ".join([f"Feeds in the file: {len(found.feeds)}. New: {len(added)}.", *skipped])
