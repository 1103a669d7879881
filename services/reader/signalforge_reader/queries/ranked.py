"""All of an edition's stories in rank order, and what became of each."""

from collections import Counter
from typing import Literal

from signalforge_reader.queries import paging
from signalforge_reader.queries.paging import Page
from signalforge_reader.screen import Screen
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.materials import HeldBack
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

Outcome = Literal["in_brief", HeldBack]


class RankedStory(Record):
    story_id: str
    rank: int
    title: Untrusted
    url: str
    change_type: ChangeType
    items: int
    publishers: int
    in_brief: bool
    held_back: HeldBack | None


class Ranking(Page[RankedStory]):
    outcomes: dict[str, int] = {}
    """How many stories had each outcome, among all whose titles have the words asked for."""


async def listed(
    database: Database,
    edition_id: int,
    after: int,
    limit: int,
    *,
    words: str = "",
    outcome: Outcome | None = None,
    screen: Screen | None = None,
) -> Ranking:
    # One that was offered to the editor and not chosen has no other reason than its rank.
    rows = await database.fetch(
        """
        SELECT *, CASE WHEN in_brief THEN 'in_brief' ELSE coalesce(held_back, 'rank') END AS outcome
        FROM shown_stories
        WHERE edition_id = $1 AND NOT EXISTS (
            SELECT FROM unnest($2::text[]) word WHERE strpos(lower(title), lower(word)) = 0
        )
        ORDER BY rank
        """,
        edition_id,
        words.split(),
    )
    if screen:  # before anything is counted, or the counts would tell what the hidden titles say
        rows = await screen.unaffected(rows, lambda row: row["story_id"])
    wanted = [row for row in rows if row["rank"] > after and outcome in (None, row["outcome"])]
    page = paging.cut([RankedStory(**row) for row in wanted[: limit + 1]], limit, lambda s: s.rank)
    return Ranking(**dict(page), outcomes=Counter(row["outcome"] for row in rows))
