"""Freezes a decided edition into the materials of its brief."""

import asyncio
import datetime
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from signalforge_curator import ledger, standing
from signalforge_curator.closing import dossiers, ranking, shortfalls, telling, themes, trends
from signalforge_curator.closing.dossiers import Dossier, History
from signalforge_curator.closing.ranking import Ranked
from signalforge_curator.memory import Memory
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import SLIGHT, ChangeType, LedgerEntry
from signalforge_shared.domain.materials import Counts, Degradation, Materials, StoryMaterials
from signalforge_shared.domain.trends import Trend
from signalforge_shared.events import StoryDecided
from signalforge_shared.rendering import phrases
from signalforge_shared.store import corrections, items, outbox
from signalforge_shared.text import words
from signalforge_shared.untrusted import Untrusted

_CHANGES_A_STORY = 5
_MINOR = 0.68  # of the importance of its latest state
_FEW_CHANGES = 2  # up to so many, all are told
_PLAIN = SLIGHT + 0.04  # just under the importance of one publisher's plain report
_ITEMS_A_STORY = 12
_SAME_EVENT = 0.3
_COLUMN_DAYS = 3


async def freeze(connection: Connection, memory: Memory, *, lacks_embeddings: bool) -> None:
    edition, settings = memory.edition, memory.settings
    assert edition.date
    assert edition.sealed_at
    history = await History.before(connection, edition)
    gathered = await dossiers.gather(connection, edition, history)
    gathered = await asyncio.to_thread(lambda: [telling.retold(each, memory) for each in gathered])
    recent = await trends.recent_stories(connection, edition, memory.now)
    preferences = ranking.Preferences(
        settings.interests, *await corrections.attention(connection, edition.lineage)
    )
    ranked = await asyncio.to_thread(
        ranking.rank, gathered, preferences, _columns(recent), partial(_same_event, memory)
    )
    standing_trends = await _trends(connection, memory, recent, ranked)

    offered = [(each, _attached(each.dossier)) for each in ranked if not each.held_back]
    attached = [item for _, own in offered for item in own]
    counts, curators, policies = await _tally(connection, edition.id, gathered)
    say = phrases.of(settings.language)
    degraded = await shortfalls.of(connection, edition, curators, say)
    for code, happened, fields in (
        ("items_failed", counts.failed, {"count": counts.failed}),
        ("no_embeddings", lacks_embeddings, {"subject": settings.curator.embedding_model}),
        ("edition_failed", history.failed, {}),
    ):
        degraded += [Degradation(code=code, message=say(code, **fields))] if happened else []
    materials = Materials(
        lineage=edition.lineage,
        edition_id=edition.id,
        date=edition.date,
        sealed_at=edition.sealed_at,
        stories=tuple(_story(each, own) for each, own in offered),
        items=tuple(attached),
        facts=tuple(
            await items.load_facts(
                connection, edition.lineage, ((i.id, i.version) for i in attached)
            )
        ),
        trends=tuple(standing_trends[: trends.MOST_TRENDS]),
        counts=counts,
        curators=tuple(curators),
        degraded=tuple(degraded),
        invented=settings.invented,
        policies=policies | {"interests": settings.interests_version},
    )
    async with connection.transaction():
        await _store(connection, materials, ranked, standing_trends)


def _columns(recent: dict[str, trends.Recent]) -> set[tuple[str, str]]:
    dates = defaultdict(set)
    for story in recent.values():
        if len(story.publishers) == 1:
            dates[ranking.column_of(min(story.publishers), story.title)].add(story.date)
    return {column for column, seen in dates.items() if len(seen) >= _COLUMN_DAYS}


def _same_event(memory: Memory, one: Dossier, other: Dossier) -> bool:
    ours, theirs = (
        [memory.row_of[i.id] for i in d.items[:40] if i.id in memory.row_of] for d in (one, other)
    )
    if not ours or not theirs or one.face.firsthand or other.face.firsthand:
        return False
    if frozenset((one.story_id, other.story_id)) in memory.apart:
        return False
    scale = 1 if memory.index.embedded[ours + theirs].mean() > 0.5 else 0.4
    return bool(
        memory.index.likeness_between(theirs, ours).max(axis=1).mean() > _SAME_EVENT * scale * 1.2
    )


async def _trends(
    connection: Connection,
    memory: Memory,
    recent: dict[str, trends.Recent],
    ranked: Sequence[Ranked],
) -> list[Trend]:
    edition = memory.edition
    for each in ranked:
        if story := recent.get(each.dossier.story_id):
            story.led |= each.must_know
            story.filler |= each.held_back in ("shopping", "round_up", "muted") or bool(
                each.angle_of
            )
    proposals = await connection.fetch(
        "SELECT * FROM trend_proposals WHERE edition_id = $1", edition.id
    )
    rows = await connection.fetch(
        """
        SELECT t.content, e.date FROM trend_days t JOIN editions e ON e.id = t.edition_id
        WHERE e.id = (SELECT max(id) FROM editions WHERE lineage = $1 AND id < $2)
        """,
        edition.lineage,
        edition.id,
    )
    earlier = [Trend.model_validate(row["content"]) for row in rows]
    named = [s.story_id for trend in earlier for s in trend.stories] + [
        s for p in proposals for s in p["story_ids"]
    ]
    survivors = await ledger.survivors(connection, edition.lineage, named)
    proposed = []
    for proposal in proposals:
        stories = [recent[s] for s in {survivors[s] for s in proposal["story_ids"]} if s in recent]
        if not trends.problem_with(proposal["label"], stories):
            proposed.append(trends.Theme(proposal["label"], list(filter(trends.is_small, stories))))
    found = await asyncio.to_thread(themes.find, list(recent.values()), memory)
    fresh = await connection.fetch("SELECT id FROM stories WHERE edition_id = $1", edition.id)
    passed = (edition.date - rows[0]["date"]) if rows and edition.date else datetime.timedelta()
    return trends.advance(
        earlier,
        proposed + found,
        survivors=survivors,
        fresh={row["id"] for row in fresh},
        days_passed=max(passed.days, 0),
        edition_id=edition.id,
    )


def _told(dossier: Dossier) -> list[LedgerEntry]:
    """Its weightiest changes, in order."""
    weightiest = sorted(
        dossier.changes, key=lambda each: (each is not dossier.latest, -each.importance)
    )
    most = weightiest[0].importance if weightiest else 0
    floor = max(_MINOR * most, min(most, _PLAIN)) if len(weightiest) > _FEW_CHANGES else 0
    weightiest = [
        each
        for each in weightiest
        if each.importance >= floor or each.change_type == dossier.change_type != ChangeType.UPDATE
    ]
    return sorted(weightiest[:_CHANGES_A_STORY], key=lambda each: each.id)


def _attached(dossier: Dossier) -> list[Item]:
    """Its face, the items that show its changes, then one item for each further publisher."""
    cited = {change.item_id for change in _told(dossier)}
    chosen = {
        item.id: item for item in (dossier.face, *(i for i in dossier.items if i.id in cited))
    }
    publishers = {item.publisher for item in chosen.values()}
    rest = sorted(
        dossier.items, key=lambda i: (i.aggregator, bool(standing.filler_kind(i)), not i.text)
    )
    for item in rest:
        if len(chosen) < _ITEMS_A_STORY and (
            item.publisher not in publishers or len(rest) <= _ITEMS_A_STORY
        ):
            chosen.setdefault(item.id, item)
            publishers.add(item.publisher)
    return list(chosen.values())


def _story(ranked: Ranked, attached: Sequence[Item]) -> StoryMaterials:
    dossier = ranked.dossier
    return StoryMaterials(
        story_id=dossier.story_id,
        title=Untrusted(dossier.title),
        change_type=dossier.change_type,
        must_know=ranked.must_know,
        score=round(ranked.score, 3),
        reasons=tuple(ranked.reasons),
        publishers=max(len(dossier.independent), 1),
        independent=tuple(dossier.independent),
        item_ids=tuple(item.id for item in attached),
        angle_of=ranked.angle_of,
        changes=tuple(_told(dossier)),
        last_reported=dossier.last_reported,
    )


async def _tally(
    connection: Connection, edition_id: int, gathered: Sequence[Dossier]
) -> tuple[Counts, list[str], dict[str, str]]:
    row = await connection.fetchrow(
        """
        SELECT count(DISTINCT item_id) AS items, count(*) FILTER (WHERE outcome = 'failed') AS failed,
               array_agg(DISTINCT judge) FILTER (WHERE outcome <> 'failed') AS judges,
               string_agg(DISTINCT policy_version, ' ') AS policies,
               (SELECT count(*) FROM story_entries
                WHERE edition_id = $1 AND change_type = 'NO_MATERIAL_CHANGE') AS repeats
        FROM decisions WHERE edition_id = $1
        """,
        edition_id,
    )
    assert row
    counts = Counts.model_validate({**row, "stories": sum(bool(each.fresh) for each in gathered)})
    return counts, row["judges"] or [], {"curator": row["policies"]} if row["policies"] else {}


async def _store(
    transaction: Connection,
    materials: Materials,
    ranked: Sequence[Ranked],
    standing_trends: Sequence[Trend],
) -> None:
    edition_id, lineage = materials.edition_id, materials.lineage
    rows = []
    for rank, each in enumerate(ranked, 1):
        dossier = each.dossier
        said = [
            dossier.title,
            *(change.quote.raw for change in _told(dossier)),
            dossier.face.text.raw[:200],
        ]
        shown = (
            dossier.edition_type,
            dossier.title,
            dossier.face.url,
            dossier.fresh,
            len(dossier.independent),
        )
        terms = words.index_terms(" ".join(said))
        rows.append(
            (
                edition_id,
                dossier.story_id,
                lineage,
                rank,
                each.score,
                *shown,
                terms,
                each.reasons,
                each.held_back,
            )
        )
    await transaction.executemany(
        "INSERT INTO edition_stories VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
        rows,
    )
    await transaction.executemany(
        "INSERT INTO trend_days VALUES ($1, $2, $3, $4)",
        [(trend.trend_id, edition_id, lineage, trend) for trend in standing_trends],
    )
    await transaction.execute(
        "INSERT INTO materials VALUES ($1, $2, $3)", edition_id, lineage, materials
    )
    await transaction.execute("UPDATE editions SET state = 'frozen' WHERE id = $1", edition_id)
    await outbox.emit(
        transaction, StoryDecided(lineage=lineage, edition_id=edition_id, materials_id=edition_id)
    )
