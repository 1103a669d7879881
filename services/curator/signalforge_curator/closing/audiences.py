"""Gathers what the selection needs to know of the user, for one close."""

import asyncio
from collections.abc import Mapping, Sequence

from signalforge_curator import storage
from signalforge_curator.look_back import LookBack
from signalforge_curator.profile_cache import ProfileCache
from signalforge_curator.selecting import appeal, taste, topics
from signalforge_curator.selecting.audience import Audience, Origin
from signalforge_curator.storage.audience import Missed
from signalforge_curator.storage.stories import Told
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.items import Item
from signalforge_shared.store import corrections


async def load(
    connection: Connection,
    look_back: LookBack,
    cache: ProfileCache,
    in_view: Sequence[Item],
    told: Mapping[str, Told],
    missed: Missed,
) -> Audience:
    lineage, settings = look_back.edition.lineage, look_back.settings
    attention = await corrections.attention(connection, lineage)
    verdicts = await storage.audience.verdicts(connection, lineage)
    judged = await cache.profiles_of(connection, settings.curator, list(verdicts))
    examples = list(zip(judged, verdicts.values(), strict=True))
    return Audience(
        settings.interests,
        settings.brief,
        muted={story for story, kind in attention.items() if kind == "mute"},
        not_useful={story for story, kind in attention.items() if kind == "not_useful"},
        followed={story for story, kind in attention.items() if kind == "follow"},
        missed=set(missed.story_ids),
        followed_topics=await storage.audience.followed_topics(connection, lineage),
        told={story_id: each.edition_id for story_id, each in told.items()},
        origins=await _origins(connection, settings, in_view),
        taste=await asyncio.to_thread(taste.points, look_back.known.index, examples),
        nearness=await _nearness(look_back, cache),
    )


async def _origins(
    connection: Connection, settings: Settings, in_view: Sequence[Item]
) -> dict[str, Origin]:
    of_sources = {
        source_id: Origin(settings.weight_of(source), source.folder)
        for source_id, source in settings.watchlist.items()
    }
    source_ids = await storage.audience.source_ids(connection, {item.id for item in in_view})
    return {item_id: of_sources.get(own, Origin()) for item_id, own in source_ids.items()}


async def _nearness(look_back: LookBack, cache: ProfileCache) -> dict[str, dict[str, float]]:
    settings = look_back.settings
    subjects = (topic for section in settings.brief.sections for topic in section.subjects)
    of_sections = (appeal.as_interest(each, settings.interests) for each in subjects)
    wanted = list(dict.fromkeys(each.topic for each in (*settings.interests, *of_sections)))
    meanings = await cache.meanings([topics.to_embed(topic) for topic in wanted])
    return {
        topic: topics.nearness(look_back.known.index, meaning)
        for topic, meaning in zip(wanted, meanings, strict=True)
        if meaning is not None
    }
