"""Watches the open edition for developments of the topics that the user wants alerts for.

The local judge decides only at the close, so this matches the waiting items provisionally and
records nothing but the alert.
"""

import asyncio
from collections.abc import Iterator

from signalforge_curator import storage
from signalforge_curator.look_back import LookBack
from signalforge_curator.profile_cache import ProfileCache
from signalforge_curator.selecting import alerts, reads
from signalforge_curator.understanding import passages
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection
from signalforge_shared.store import corrections, editions, items
from signalforge_shared.store.lineages import DEFAULT
from signalforge_shared.text import interests


class Lookout:
    def __init__(self) -> None:
        self._seen_to = 0
        """The position of the last item looked at. After a restart it looks at them again."""
        self._last_offered: set[int] = set()

    async def look(self, connection: Connection, cache: ProfileCache, settings: Settings) -> None:
        topics = await storage.alerts.topics(connection, DEFAULT)
        unfinished = await editions.unfinished(connection, DEFAULT) if topics else []
        # While an edition is closing, its brief is about to come, and later items cannot be matched.
        if not unfinished or unfinished[0].close_requested_at:
            return
        edition = unfinished[0]
        fresh = await storage.alerts.arrived_after(connection, edition.id, self._seen_to)
        unseen = [version for at, version in fresh.items() if at not in self._last_offered]
        named = [
            (topic, item)
            for item in await items.load(connection, DEFAULT, unseen)
            for topic, since in topics.items()
            if item.seen_at >= since and interests.has_topic(passages.headline(item), topic)
        ]
        if named:
            look_back = await LookBack.load(connection, cache, edition, settings)
            developments = await asyncio.to_thread(list, _new_developments(look_back))
            developments += await storage.alerts.decided_developments(connection, edition.id)
            unwanted = await corrections.unwanted(connection, DEFAULT)
            raised = await storage.alerts.lately_raised(connection, DEFAULT)
            for alert in alerts.due(
                named, developments, look_back.known, raised, unwanted, settings.brief.never
            ):
                report = reads.as_read(alert.report)
                await storage.alerts.add(connection, edition, alert.topic, alert.item_ids, report)
        self._seen_to, self._last_offered = max([self._seen_to, *fresh]), set(fresh)


def _new_developments(look_back: LookBack) -> Iterator[alerts.Happening]:
    profiles = look_back.known.index.profiles
    for story in look_back.match():
        for development in story.developments:
            if not development.earlier:
                item_ids = [profiles[row].item_id for row in development.rows]
                yield alerts.Happening(item_ids, next(iter(story.earlier), None))
