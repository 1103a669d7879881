"""The path of one article, from collection to the brief or to wherever it stopped."""

import datetime
from typing import Any, Literal

from pydantic import AwareDatetime

from signalforge_reader.screen import Screen
from signalforge_shared import addresses
from signalforge_shared.config.settings import Language
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.ledger import ChangeType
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
    "no_material_change",
    "shopping",
    "round_up",
    "minor",
    "same_event",
    "muted",
    "rank",
    "edition_failed",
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
    rank: int | None = None


async def trace(
    database: Database, lineage: str, url: str, language: Language, screen: Screen | None = None
) -> Trace:
    say = phrases.of(language)
    url = url if "://" in url else f"https://{url}"
    address = addresses.canonical(url)
    row = await database.fetchrow(
        """
        SELECT i.id AS item_id, v.title, v.seen_at,
               coalesce(s.title, CASE WHEN s.name ~ '^[^ /]+/' THEN split_part(s.name, '/', 1) END,
                        s.name, i.source_id) AS source,
               d.outcome AS decision, d.judge, d.reason, p.story_id, story.title AS story_title,
               l.change_type, e.date, e.state, es.rank, es.held_back, told.date AS told_on
        FROM items i JOIN item_versions v ON (v.item_id, v.version) = (i.id, 1)
        LEFT JOIN sources s ON (s.lineage, s.id) = (i.lineage, i.source_id)
        LEFT JOIN LATERAL (
            SELECT * FROM decisions WHERE item_id = i.id ORDER BY outcome = 'failed', id LIMIT 1
        ) d ON true
        LEFT JOIN editions e ON e.id = d.edition_id
        LEFT JOIN placements p ON p.item_id = i.id
        LEFT JOIN stories story ON story.id = p.story_id
        LEFT JOIN LATERAL (SELECT * FROM ledger_entries WHERE item_id = i.id ORDER BY id LIMIT 1) l ON true
        LEFT JOIN edition_stories es ON es.edition_id = e.id AND es.story_id IN (d.story_id, p.story_id)
        LEFT JOIN LATERAL (
            SELECT b.date FROM brief_stories bs JOIN briefs b USING (edition_id)
            WHERE bs.story_id IN (d.story_id, p.story_id)
              AND (bs.edition_id = e.id OR bs.content -> 'sources' @> jsonb_build_array(
                  jsonb_build_object('item_id', i.id)))
            ORDER BY bs.edition_id LIMIT 1
        ) told ON true
        WHERE i.lineage = $1 AND $2 <> ''
          AND (split_part(i.address, '#', 1) = $3 OR (i.to_reread AND i.url = $4))
        ORDER BY i.address <> $2, i.position LIMIT 1
        """,
        lineage,
        address,
        addresses.page_of(address),
        addresses.clean(url),
    )
    if not row or (screen and await screen.hides_item(row["item_id"])):
        return Trace(outcome="not_collected", steps=[Untrusted(say("trace_not_collected"))])
    path = dict(row)
    if screen and row["story_id"] and await screen.affects_story(row["story_id"]):
        path |= {"story_title": row["title"], "reason": ""}  # either may quote a newsletter
    outcome = _outcome(path)
    steps = [*_steps(path, say), say(f"trace_{outcome}", **path)]
    return Trace(**path, outcome=outcome, steps=list(map(Untrusted, steps)))


def _outcome(path: dict[str, Any]) -> Outcome:
    if path["decision"] in ("failed", "noise"):
        return "failed" if path["decision"] == "failed" else "noise"
    if path["told_on"]:
        return "in_brief"
    if path["state"] == "failed":
        return "edition_failed"
    return (path["held_back"] or "rank") if path["state"] == "published" else "waiting"


def _steps(path: dict[str, Any], say: Phrases) -> list[str]:
    steps = [say("trace_collected", **path)]
    if path["story_id"]:
        steps.append(say("trace_placed", **path))
        steps.append(say("trace_entry", change=say(path["change_type"])))
    return steps
