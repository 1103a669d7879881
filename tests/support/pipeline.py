"""The real services, on real Postgres and NATS, inside the test's own process."""

import contextlib
import datetime
import itertools
import json

from signalforge import closing, exports, replaying
from signalforge.home import Home
from signalforge.stack import Stack
from signalforge_collector import replay_file, watchlist
from signalforge_collector import service as collector
from signalforge_curator import service as curator
from signalforge_editor import service as editor
from signalforge_shared.config import loading
from signalforge_shared.database.connections import transaction
from signalforge_shared.store import editions, sources
from signalforge_validator import service as validator
from tests.support.backend import eventually

WIRING = {
    "collector": collector.wire,
    "curator": curator.wire,
    "editor": editor.wire,
    "validator": validator.wire,
}
WORDS_ONLY = '[curator]\nembedding_model = "none"\n'

_numbers = itertools.count(1)


def line(day, publisher, title, text="", **fields):
    """A line of a replay file, on this day of March 2031."""
    number = next(_numbers)
    published = datetime.datetime(2031, 3, day, 6, tzinfo=datetime.UTC) + datetime.timedelta(
        seconds=number
    )
    url = f"https://{publisher}.example/{number}"
    return {
        "id": f"n{number}",
        "published": published.isoformat(),
        "url": url,
        "title": title,
        "text": text,
    } | fields


def filler_stories(day, count):
    return [
        line(
            day, f"paper{n}", f"Zorv{chr(97 + n) * 3} quux{chr(97 + n) * 3} blick{chr(97 + n) * 3}"
        )
        for n in range(count)
    ]


class Pipeline:
    def __init__(self, backend):
        self.backend = backend
        self.admin = backend.admin
        self.stack = Stack(
            Home.at(backend.folder), backend.admin, backend.database_url(), link=None
        )
        self.configure()

    def configure(self, toml="", curator=""):
        self.backend.configure(f'timezone = "UTC"\n{toml}\n{WORDS_ONLY}{curator}')

    @contextlib.asynccontextmanager
    async def running(self, *services, **wiring):
        async with contextlib.AsyncExitStack() as started:
            for name in services or WIRING:
                await started.enter_async_context(
                    self.backend.running(name, (WIRING | wiring)[name])
                )
            yield self

    async def replay(self, lines, lineage="test"):
        """Return the briefs that this published."""
        file = self.backend.folder / "replay.jsonl"
        file.write_text("".join(json.dumps(each) + "\n" for each in lines))
        briefs = []
        await replaying.replay(self.stack, replay_file.read(file), lineage, published=briefs.append)
        return briefs

    async def collect(self):
        """One round over the watchlist. Returns each source's health."""
        async with transaction(self.admin) as connection:
            await watchlist.follow(connection, loading.load(self.backend.config))
            await watchlist.request(connection, due_only=False)
        await eventually(
            lambda: self.admin.fetchval("SELECT bool_and(requested_at IS NULL) FROM sources")
        )
        return await sources.health(self.admin, "default")

    async def close(self):
        async with transaction(self.admin) as connection:
            edition_id = await editions.request_close(connection, "default")
        return await closing.brief_of(self.stack, edition_id)

    async def export(self, what, lineage="test"):
        return [
            json.loads(each)
            async for each in exports.lines(self.admin, exports.Kind(what), lineage)
        ]


def titles(brief):
    return [story.title.raw for story in brief.stories]


def codes(brief):
    return [each.code for each in brief.degraded]
