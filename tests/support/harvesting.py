"""One source's collector on its own, for tests of what it reads. Nothing is stored or paced."""

import datetime
import json
import os

from signalforge_collector.sources import COLLECTORS
from signalforge_collector.sources.interface import Harvest, Visit
from signalforge_shared.config.settings import Settings


class _Unpaced:
    async def take_turn(self, site, gap_seconds):
        pass


class Harvester:
    def __init__(self, web, server):
        self.web, self.server = web, server
        self.cursors = {}

    async def __call__(self, table, *, oldest=None):
        """All of one visit as one harvest. `{url}` in a value is the server's address."""
        table = json.loads(json.dumps(table).replace("{url}", self.server.url))
        (source,) = Settings(sources=[table]).sources
        now, cursor = datetime.datetime.now(datetime.UTC), self.cursors.get(source.id, {})
        visit = Visit(self.web, _Unpaced(), os.environ, cursor, now, oldest)
        whole = Harvest()
        async for part in COLLECTORS[source.kind](source, visit):
            whole.entries += part.entries
            whole.dropped += part.dropped
            whole.warning = whole.warning or part.warning
            if part.cursor:
                self.cursors[source.id] = part.cursor.model_dump(mode="json")
        return whole
