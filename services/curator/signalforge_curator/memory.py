"""What the curator has in mind during a sitting: the look-back, and the items that wait."""

import asyncio
import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from signalforge_curator.local.grouping import NEIGHBOURS
from signalforge_curator.search.index import Edges, Floats, Index
from signalforge_curator.search.profiles import Profile
from signalforge_curator.search.shelf import Shelf
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import Candidate
from signalforge_shared.store import corrections, items, lineages

# A story is offered if it is at least this alike, and at least this share as alike as the best.
_FAINTEST_CANDIDATE = 0.18
_SHARE_OF_BEST = 0.6


@dataclass
class Memory:
    edition: Edition
    settings: Settings
    now: datetime.datetime
    index: Index
    stories: list[str | None]
    """The story of each of the index's rows."""
    waiting: dict[str, Item]
    """In the order of arrival."""
    bound: dict[str, str]
    """The story that a waiting item continues by its nature: an edit's, or a tracked number's."""
    apart: set[frozenset[str]]
    """Pairs of stories that the user has separated."""

    @classmethod
    async def load(
        cls, connection: Connection, shelf: Shelf, edition: Edition, settings: Settings
    ) -> Self:
        now = await lineages.now(connection, edition.lineage)
        decided = await connection.fetch(
            """
            SELECT d.item_id, d.version, p.story_id
            FROM editions e JOIN decisions d ON d.edition_id = e.id AND d.outcome <> 'failed'
            LEFT JOIN placements p USING (item_id)
            WHERE e.lineage = $1 AND (e.id = $2 OR e.sealed_at >= $3)
            ORDER BY d.id
            """,
            edition.lineage,
            edition.id,
            now - datetime.timedelta(days=settings.curator.look_back_days),
        )
        waiting = await connection.fetch(
            """
            SELECT w.item_id, w.version, coalesce(
                (SELECT story_id FROM placements WHERE item_id = w.item_id),
                (SELECT p.story_id FROM items other JOIN placements p ON p.item_id = other.id
                 WHERE other.lineage = i.lineage AND other.series = i.series
                 ORDER BY other.position DESC LIMIT 1)
            ) AS story_id
            FROM waiting_items($1) w JOIN items i ON i.id = w.item_id ORDER BY i.position
            """,
            edition.id,
        )
        story_of = {(row["item_id"], row["version"]): row["story_id"] for row in decided}
        versions = [(row["item_id"], row["version"]) for row in waiting]
        profiles = await shelf.take(connection, [*story_of, *versions])
        return cls(
            edition,
            settings,
            now,
            await asyncio.to_thread(Index, profiles),
            stories=[story_of.get((each.item_id, each.version)) for each in profiles],
            waiting={
                item.id: item for item in await items.load(connection, edition.lineage, versions)
            },
            bound={row["item_id"]: row["story_id"] for row in waiting if row["story_id"]},
            apart=await corrections.apart(connection, edition.lineage),
        )

    @cached_property
    def row_of(self) -> dict[str, int]:
        """The row of each item's latest version."""
        return {profile.item_id: row for row, profile in enumerate(self.index.profiles)}

    @cached_property
    def rows_of(self) -> defaultdict[str, list[int]]:
        """The rows of each story."""
        rows = defaultdict(list)
        for row, story in enumerate(self.stories):
            if story:
                rows[story].append(row)
        return rows

    @cached_property
    def edges(self) -> Edges:
        """The neighbours of each item that was waiting when this was first asked for."""
        return self.index.neighbours([self.row_of[item_id] for item_id in self.waiting], NEIGHBOURS)

    def profile(self, item_id: str) -> Profile:
        return self.index.profiles[self.row_of[item_id]]

    def story_of(self, item_id: str) -> str | None:
        return self.stories[self.row_of[item_id]] if item_id in self.row_of else None

    def settle(self, item_id: str, story_id: str | None) -> None:
        self.waiting.pop(item_id, None)
        if story_id and item_id in self.row_of:
            self.rows_of[story_id].append(self.row_of[item_id])
            self.stories[self.row_of[item_id]] = story_id

    async def catch_up(self, connection: Connection) -> None:
        """A judge that was stopped in the middle of a commit may have decided more than we know."""
        rows = await connection.fetch(
            """
            SELECT item_id, story_id FROM unnest($2::text[]) item_id LEFT JOIN placements USING (item_id)
            WHERE item_id NOT IN (SELECT item_id FROM waiting_items($1))
            """,
            self.edition.id,
            list(self.waiting),
        )
        for row in rows:
            self.settle(row["item_id"], row["story_id"])

    def merge(self, story_id: str, survivor: str) -> None:
        for row in self.rows_of.pop(story_id, []):
            self.stories[row] = survivor
            self.rows_of[survivor].append(row)
        self.bound = {
            item: survivor if old == story_id else old for item, old in self.bound.items()
        }
        self.apart = {
            frozenset(survivor if s == story_id else s for s in pair) for pair in self.apart
        }

    def candidates(self, queries: Sequence[Profile], limit: int) -> list[list[Candidate]]:
        """The stories that are most like each query, among those that exist now."""
        placed = np.array([story is not None for story in self.stories], bool)
        likeness = self.index.likeness(queries) * placed
        return [self._best(scores, limit) for scores in likeness]

    def _best(self, scores: Floats, limit: int) -> list[Candidate]:
        rows = np.flatnonzero(scores >= _FAINTEST_CANDIDATE)
        return ranked(((self.stories[row], float(scores[row])) for row in rows), limit)


def ranked(likenesses: Iterable[tuple[str | None, float]], limit: int) -> list[Candidate]:
    """A story is as alike as the most alike of its items."""
    best: dict[str, float] = {}
    for story, score in sorted(likenesses, key=lambda pair: -pair[1]):
        floor = max(_FAINTEST_CANDIDATE, _SHARE_OF_BEST * next(iter(best.values()), 0))
        if len(best) == limit or score < floor:
            break
        if story:
            best.setdefault(story, score)
    return [
        Candidate(story_id=story, score=round(min(score, 1), 3)) for story, score in best.items()
    ]
