"""Freezes a decided edition: loads its developments, selects, and stores the materials."""

import asyncio
import datetime
from collections.abc import Mapping, Sequence

from signalforge_curator import storage
from signalforge_curator.closing import audiences, shortfalls, trend_keeping
from signalforge_curator.learned import weights
from signalforge_curator.look_back import LookBack
from signalforge_curator.profile_cache import ProfileCache
from signalforge_curator.selecting import (
    developments,
    good_reads,
    listing,
    reads,
    selection,
    sources,
    trends,
)
from signalforge_curator.selecting.developments import History
from signalforge_curator.selecting.grading import Graded
from signalforge_curator.selecting.ranking import Ranked
from signalforge_curator.storage.stories import Told
from signalforge_curator.understanding import passages
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import LedgerEntry
from signalforge_shared.domain.materials import Materials, StoryMaterials
from signalforge_shared.store import items
from signalforge_shared.untrusted import Untrusted


async def freeze(connection: Connection, look_back: LookBack, cache: ProfileCache) -> None:
    edition, settings = look_back.edition, look_back.settings
    assert edition.date and edition.sealed_at
    history = History.of(edition.id, await storage.editions.before(connection, edition))
    missed = await storage.audience.missed(connection, edition.lineage, history.oldest_carried)
    members = await storage.developments.members(
        connection, edition, history.current, missed.story_ids
    )
    gathered = developments.gather(members, history)
    told = await storage.stories.last_told(connection, {each.story_id for each in gathered})
    arrivals = await storage.audience.arrivals(connection, edition, history.current, missed)
    in_view = [*(member.item for member in members), *(each.item for each in arrivals)]
    audience = await audiences.load(connection, look_back, cache, in_view, told, missed)
    lately = look_back.now - datetime.timedelta(days=selection.RECENT_DAYS)
    consequences = await storage.developments.consequences_since(
        connection, edition.lineage, lately
    )
    selected = await asyncio.to_thread(
        selection.select,
        *(gathered, look_back.known, weights.shipped(), audience, settings.language, consequences),
    )
    listed = await asyncio.to_thread(listing.of, selected.ranked, gathered, edition.id, audience)

    offered = [(each, sources.of(each, gathered)) for each in selected.ranked if not each.held_back]
    attached = [item for _, own in offered for item in own]
    facts = await items.load_facts(
        connection, edition.lineage, ((i.id, i.version) for i in attached)
    )
    for_reads = good_reads.shipped()
    to_read = await asyncio.to_thread(
        reads.choose,
        *(arrivals, selected.ranked, look_back.known, audience),
        for_reads if cache.embeds_as(for_reads.embedder) else None,
    )
    tally = await storage.editions.tally(connection, edition.id)
    degraded = await shortfalls.of(connection, look_back, tally, history, cache.missing_models)
    policies = {"curator": tally.policies} if tally.policies else {}
    async with connection.transaction():
        await storage.developments.set_grades(connection, selected.graded)
        trending = await trend_keeping.advance(connection, look_back, selected, audience.unwanted)
        materials = Materials(
            lineage=edition.lineage,
            edition_id=edition.id,
            date=edition.date,
            sealed_at=edition.sealed_at,
            stories=tuple(_story(each, own, told) for each, own in offered),
            items=tuple(attached),
            facts=tuple(facts),
            most_stories=settings.brief.max_stories,
            sections=tuple(section.name for section in settings.brief.sections),
            reads=tuple(to_read),
            trends=tuple(trends.worth_showing(trending)),
            counts=tally.counts,
            curators=tuple(tally.judges),
            degraded=tuple(degraded),
            invented=settings.invented,
            policies=policies | {"interests": settings.interests_version},
        )
        await storage.editions.freeze(connection, materials, listed)


def _story(story: Ranked, attached: Sequence[Item], told: Mapping[str, Told]) -> StoryMaterials:
    return StoryMaterials(
        story_id=story.story_id,
        title=Untrusted(passages.headline(story.headlined.headline)),
        change_type=story.change_type,
        must_know=story.must_know,
        score=round(story.score, 3),
        reasons=tuple(story.reasons),
        publishers=max(len(story.independent), 1),
        independent=tuple(story.independent),
        item_ids=tuple(item.id for item in attached),
        changes=tuple(map(_under_its_headline, story.developments)),
        last_reported=told[story.story_id].reported if story.story_id in told else None,
        section=story.section,
        asked_for=story.has_a_place and (story.cut_off is None or story.section is not None),
    )


def _under_its_headline(graded: Graded) -> LedgerEntry:
    """The ledger credits a development to its first report, which is seldom the clearest."""
    if not graded.development.judged_locally:
        return graded.entry
    item, said = graded.headline, Untrusted(passages.headline(graded.headline))
    return graded.entry.model_copy(
        update={
            "item_id": item.id,
            "version": item.version,
            "quote": said,
            "what_is_new": said,
            "importance": round(graded.consequence, 3),
        }
    )
