"""What the curator has in view while it decides an edition: recent items, and those that wait."""

import asyncio
import datetime
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from signalforge_curator.learned import weights
from signalforge_curator.learned.weights import Weights
from signalforge_curator.matching import matches, scoring
from signalforge_curator.matching.index import Edges, Index
from signalforge_curator.matching.known import Known
from signalforge_curator.matching.matches import Place, StoryMatch
from signalforge_curator.profile_cache import ProfileCache
from signalforge_curator.storage import inbox
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection, Database
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.items import Item
from signalforge_shared.store import corrections, items, lineages
from signalforge_shared.store.items import Version

# After an upgrade or a change of model, the newest earlier items are read again before deciding.
# The others are matched by their words until the background work reaches them.
_REREAD_FIRST = 500


async def decided(
    database: Database, lineage: str, settings: Settings, now: datetime.datetime
) -> dict[Version, Place | None]:
    span = datetime.timedelta(days=settings.curator.look_back_days)
    return await inbox.decided_since(database, lineage, now - span)


@dataclass
class LookBack:
    edition: Edition
    settings: Settings
    now: datetime.datetime
    known: Known
    waiting: dict[str, Item]
    """In the order of arrival."""
    bound: dict[str, str]
    """The story that a waiting item continues by its nature: an edit's, or a tracked number's."""
    apart: set[frozenset[str]]
    """Pairs of stories that the user has separated."""

    @classmethod
    async def load(
        cls, connection: Connection, cache: ProfileCache, edition: Edition, settings: Settings
    ) -> Self:
        now = await lineages.now(connection, edition.lineage, edition.id)
        places = await decided(connection, edition.lineage, settings, now)
        waiting = await inbox.waiting(connection, edition.id)
        await cache.add(connection, settings.curator, [*places, *waiting])
        await cache.complete(connection, list(waiting))
        await cache.complete(connection, cache.incomplete()[:_REREAD_FIRST])
        profiles = cache.keep_only([*places, *waiting])
        index = await asyncio.to_thread(Index, profiles)
        return cls(
            edition,
            settings,
            now,
            Known(index, [places.get((each.item_id, each.version)) for each in profiles]),
            waiting={i.id: i for i in await items.load(connection, edition.lineage, waiting)},
            bound={item_id: story for (item_id, _), story in waiting.items() if story},
            apart=await corrections.apart(connection, edition.lineage),
        )

    @cached_property
    def weights(self) -> Weights:
        return weights.load(self.settings.curator.weights)

    @cached_property
    def edges(self) -> Edges:
        """The neighbours of each item that was waiting when this was first asked for."""
        rows = [self.known.row_of[item_id] for item_id in self.waiting]
        return self.known.index.neighbours(rows, matches.NEIGHBOURS)

    def match(self) -> list[StoryMatch]:
        """Edits and readings of tracked numbers are left out: their stories are not in question."""
        free = [i for i, item in self.waiting.items() if i not in self.bound and not item.series]
        return matches.match(
            self.known.index,
            self.edges,
            self.known.places,
            [self.known.row_of[item_id] for item_id in free],
            scoring.scorers_for(self.known.index, self.weights),
            self.settings.curator,
            self.apart,
        )

    def settle(self, item_id: str, place: Place | None) -> None:
        self.waiting.pop(item_id, None)
        if place:
            self.known.put(item_id, place)

    async def catch_up(self, connection: Connection) -> None:
        """A judge that was stopped in the middle of a commit may have decided more than we know."""
        still = {item_id for item_id, _ in await inbox.waiting(connection, self.edition.id)}
        done = [item_id for item_id in self.waiting if item_id not in still]
        places = await inbox.places(connection, done)
        for item_id in done:
            self.settle(item_id, places.get(item_id))

    def merge(self, story_id: str, survivor: str) -> None:
        self.known.merge(story_id, survivor)
        self.bound = {
            item: survivor if old == story_id else old for item, old in self.bound.items()
        }
        self.apart = {
            frozenset(survivor if s == story_id else s for s in pair) for pair in self.apart
        }
