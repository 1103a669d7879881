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
from signalforge_shared.errors import BadInputError, SignalForgeError
from signalforge_shared.rendering.phrases import Phrases

_PROBLEMS_NAMED = 5


@dataclass(frozen=True)
class Obeying:
    config: LiveSettings
    web: Web

    async def apply(
        self, transaction: Connection, lineage: str, command: Command, say: Phrases
    ) -> str:
        """Each is safe to repeat, as it must be: the file is no part of the transaction."""
        file = SettingsFile(self.config.path)
        match command:
            case commands.AddSource():
                return await self._add(file, command, say)
            case commands.RemoveSource():
                if not (source := self.config.current().watchlist.get(command.source_id)):
                    raise BadInputError(say("refused_unlisted"))
                await asyncio.to_thread(file.remove_source, source.id)
                return say("did_remove_source", source=source.label)
            case commands.ImportSources():
                return await asyncio.to_thread(_import, file, command.opml, say)
            case commands.SetInterests():
                await asyncio.to_thread(file.set_interests, command.interests)
                return say("did_set_interests")
        raise BadInputError(f"The collector cannot {command.action}.")

    async def _add(self, file: SettingsFile, command: commands.AddSource, say: Phrases) -> str:
        try:
            source, url = looking_up.guess(command.url)
        except BadInputError:
            raise BadInputError(say("refused_address")) from None
        if isinstance(source, ImapSettings):  # the look-up would send the stored password there
            raise BadInputError(say("refused_mailbox"))
        try:
            source = (await looking_up.look_up(self.web, source, url, os.environ)).source
        except SignalForgeError as error:
            raise BadInputError(say("refused_source", cause=error)) from None
        named = {"name": command.name or source.name, "folder": command.folder}
        source = source.model_copy(update=named)
        is_new = await asyncio.to_thread(file.add_sources, [source])
        return say("did_add_source" if is_new else "did_find_source", source=source.label)


def _import(file: SettingsFile, content: bytes, say: Phrases) -> str:
    try:
        found = opml.read(content)
    except BadInputError as error:
        raise BadInputError(say("refused_file", cause=error)) from None
    skipped = [say("did_skip", problem=each) for each in found.skipped[:_PROBLEMS_NAMED]]
    if len(found.skipped) > len(skipped):
        skipped.append(say("did_skip_more", count=len(found.skipped) - len(skipped)))
    if not found.feeds:
        raise BadInputError(say("space").join([say("refused_no_feed"), *skipped]))
    added = file.add_sources(found.feeds)
    imported = say("did_import", found=len(found.feeds), added=len(added))
    return say("space").join([imported, *skipped])
