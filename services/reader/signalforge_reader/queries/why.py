"""The path of one article, from collection to the brief or to wherever it stopped."""

import datetime
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import AwareDatetime

from signalforge_reader.screen import Screen
from signalforge_shared import addresses
from signalforge_shared.config.settings import Language
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.materials import HeldBack, ScoreParts
from signalforge_shared.domain.record import Record
from signalforge_shared.rendering import phrases
from signalforge_shared.rendering.phrases import Phrases
from signalforge_shared.untrusted import Untrusted

Outcome = Literal[
    "not_collected",
    "waiting",
    "failed",
    "noise",
    "in_brief",
    "in_reads",
    "edition_failed",
    HeldBack,
]


class Trace(Record):
    outcome: Outcome
    steps: list[Untrusted]
    """In words, ending with the answer."""
    item_id: str | None = None
    title: Untrusted | None = None
    seen_at: AwareDatetime | None = None
    story_id: str | None = None
    change_type: ChangeType | None = None
    date: datetime.date | None = None
    edition: int | None = None
    rank: int | None = None
    score: float | None = None
    score_parts: ScoreParts | None = None
    cut_off: float | None = None
    """The score that its story needed. None if the user had asked for it."""


_EDITIONS_SHOWN = 4


class _Weighing(Record):
    """What one close made of the story that the item was in at the time."""

    date: datetime.date
    edition: int | None
    """Its number within the date, if it was published."""
    editions_that_day: int
    state: str
    story_id: str | None
    rank: int | None
    held_back: HeldBack | None
    score: float | None
    score_parts: ScoreParts | None
    cut_off: float | None
    told: bool
    cited: bool
    read: bool

    @property
    def outcome(self) -> Outcome:
        if self.told or self.read:
            return "in_brief" if self.told else "in_reads"
        if self.state == "failed":
            return "edition_failed"
        return (self.held_back or "rank") if self.state == "published" else "waiting"

    def name(self, say: Phrases) -> str:
        is_ambiguous = self.edition is not None and self.editions_that_day > 1
        return str(self.date) + say("edition", number=self.edition) * is_ambiguous


async def trace(
    database: Database, lineage: str, url: str, language: Language, screen: Screen | None = None
) -> Trace:
    say = phrases.of(language)
    path = await _path(database, lineage, url if "://" in url else f"https://{url}")
    if not path or (screen and await screen.hides_item(path["item_id"])):
        return Trace(outcome="not_collected", steps=[Untrusted(say("trace_not_collected"))])
    corrected = await _corrections(database, path["item_id"], path["story_id"])
    if screen and path["story_id"] and await screen.affects_story(path["story_id"]):
        path |= {"story_title": path["title"], "reason": ""}  # these may quote a newsletter
        corrected = []
    steps = [*_placing(path, say), *(say("trace_corrected", **each) for each in corrected)]
    weighings = await _weighings(database, path["item_id"], path["edition_id"])
    decisive = max(reversed(weighings), key=_how_decisive, default=None)
    if not decisive or (path["decision"] != "story" and not decisive.read):
        outcome: Outcome = (
            path["decision"] if path["decision"] in ("failed", "noise") else "waiting"
        )
        steps.append(say(f"trace_{outcome}", **path))
        date = decisive.date if decisive else None
        return Trace(**path, date=date, outcome=outcome, steps=list(map(Untrusted, steps)))
    others = [each for each in weighings if each is not decisive and each.score_parts]
    for weighing in (*others[-_EDITIONS_SHOWN:], decisive):
        steps += _weighing_in_words(weighing, path["story_id"], say)
    of_the_close = decisive.model_dump(exclude={"story_id"})
    return Trace(
        **path, **of_the_close, outcome=decisive.outcome, steps=list(map(Untrusted, steps))
    )


def _how_decisive(weighing: _Weighing) -> tuple[bool, ...]:
    """Among equals the latest counts. A close at which its story only gained repeats says least."""
    was_a_candidate = weighing.held_back != "no_material_change"
    return weighing.cited, weighing.told, weighing.read, was_a_candidate


def _placing(path: dict[str, Any], say: Phrases) -> Iterator[str]:
    yield say("trace_collected", **path)
    if not path["story_id"]:
        return
    if path["first_story_id"] == path["story_id"]:
        yield say("trace_placed", **path)
    else:
        yield say("trace_moved", **path)
    yield say("trace_entry", change=say(path["change_type"]))


def _weighing_in_words(weighing: _Weighing, story_id: str | None, say: Phrases) -> Iterator[str]:
    brief = weighing.name(say)
    if weighing.story_id not in (None, story_id):
        yield say("trace_story_then", brief=brief, story_id=weighing.story_id)
    if weighing.score_parts and weighing.outcome != "waiting":
        parts = say("comma").join(
            f"{say(f'part_{name}')} {points:+.2f}"
            for name, points in weighing.score_parts
            if round(points, 2)
        )
        said = [say("trace_score", brief=brief, score=weighing.score, parts=parts)]
        if weighing.cut_off is not None:
            said.append(say("trace_cut_off", cut_off=weighing.cut_off))
        elif weighing.told:
            said.append(say("trace_no_cut_off"))
        yield say("space").join(said)
    yield say(f"trace_{weighing.outcome}", brief=brief, rank=weighing.rank)


async def _path(database: Database, lineage: str, url: str) -> dict[str, Any]:
    address = addresses.canonical(url)
    row = await database.fetchrow(
        """
        SELECT i.id AS item_id, v.title, v.seen_at,
               -- A feed without a title goes by its host, since its path may hold a token.
               coalesce(s.title, substring(s.name FROM '^([^ /]+)/'), s.name, i.source_id) AS source,
               d.outcome AS decision, d.edition_id, d.judge, d.reason, d.story_id AS first_story_id,
               p.story_id, story.title AS story_title,
               (SELECT change_type FROM story_entries WHERE item_id = i.id ORDER BY id LIMIT 1)
        FROM items i JOIN item_versions v ON (v.item_id, v.version) = (i.id, 1)
        LEFT JOIN sources s ON (s.lineage, s.id) = (i.lineage, i.source_id)
        LEFT JOIN LATERAL (
            SELECT * FROM decisions WHERE item_id = i.id ORDER BY outcome = 'failed', id LIMIT 1
        ) d ON true
        LEFT JOIN placements p ON p.item_id = i.id
        LEFT JOIN stories story ON story.id = p.story_id
        WHERE i.lineage = $1 AND $2 <> ''
          AND (split_part(i.address, '#', 1) = $3 OR (i.to_reread AND i.url = $4))
        ORDER BY i.address <> $2, i.position LIMIT 1
        """,
        *(lineage, address, addresses.page_of(address), addresses.clean(url)),
    )
    return dict(row or {})


async def _weighings(database: Database, item_id: str, decided_in: int | None) -> list[_Weighing]:
    """Oldest first: the edition that decided the item, and each later one that weighed it again."""
    rows = await database.fetch(
        """
        WITH weighed AS (SELECT * FROM edition_stories WHERE item_ids @> ARRAY[$1::text]),
             mention AS (SELECT jsonb_build_array(jsonb_build_object('item_id', $1::text)) AS it)
        SELECT e.date, b.edition, e.state, es.story_id, es.rank, es.held_back, es.score,
               es.score_parts, es.cut_off, bs.story_id IS NOT NULL AS told,
               coalesce(bs.content -> 'sources' @> it, false) AS cited,
               coalesce(b.content -> 'reads' @> it, false) AS read,
               (SELECT count(*) FROM briefs WHERE (lineage, date) = (e.lineage, e.date))
                   AS editions_that_day
        FROM mention, editions e LEFT JOIN briefs b ON b.edition_id = e.id
        LEFT JOIN weighed es ON es.edition_id = e.id
        LEFT JOIN brief_stories bs ON (bs.edition_id, bs.story_id) = (e.id, es.story_id)
        WHERE e.state <> 'open' AND e.id IN (SELECT edition_id FROM weighed UNION SELECT $2::bigint)
        ORDER BY e.id
        """,
        item_id,
        decided_in,
    )
    return [_Weighing(**row) for row in rows]


async def _corrections(
    database: Database, item_id: str, story_id: str | None
) -> list[dict[str, Any]]:
    rows = await database.fetch(
        """
        SELECT id AS number, what_is_new AS what FROM corrections
        WHERE story_id = $2 OR correction ->> 'other_story' = $2 OR (story_id IS NULL AND item_id = $1)
        ORDER BY id
        """,
        item_id,
        story_id,
    )
    return [dict(row) for row in rows]
