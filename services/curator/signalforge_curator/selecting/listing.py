"""Every story of an edition as the ranked list shows it, whether or not the brief tells it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from signalforge_curator.selecting import publishers
from signalforge_curator.selecting.audience import Audience
from signalforge_curator.selecting.developments import Development
from signalforge_curator.selecting.ranking import Ranked
from signalforge_curator.understanding import passages
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.materials import HeldBack, RankReason, ScoreParts

_SCORE_OF_NO_CHANGE = -10.0  # below that of any development


@dataclass(frozen=True)
class Listed:
    story_id: str
    score: float
    change_type: ChangeType
    title: str
    url: str
    items: int
    """How many it gained in this edition."""
    publishers: int
    reasons: list[RankReason]
    held_back: HeldBack | None
    item_ids: list[str]
    """Those of the developments that were weighed."""
    score_parts: ScoreParts | None = None
    cut_off: float | None = None


def of(
    ranked: Sequence[Ranked],
    developments: Sequence[Development],
    edition_id: int,
    audience: Audience,
) -> list[Listed]:
    """The ranked stories, and then those that only gained repeats, the most repeated first."""
    gained: defaultdict[str, list[Item]] = defaultdict(list)
    weighed: defaultdict[str, list[str]] = defaultdict(list)
    for development in developments:
        weighed[development.story_id] += [member.item.id for member in development.members]
        gained[development.story_id] += [
            member.item for member in development.members if member.entry.edition_id == edition_id
        ]
    changed = [
        _changed(story, len(gained.pop(story.story_id, [])), weighed[story.story_id])
        for story in ranked
    ]
    unchanged = [
        _unchanged(story_id, items, muted=story_id in audience.muted)
        for story_id, items in gained.items()
        if items
    ]
    return changed + sorted(unchanged, key=lambda each: (-each.items, each.title))


def _changed(story: Ranked, items: int, item_ids: list[str]) -> Listed:
    first = story.headlined.headline
    return Listed(
        story.story_id,
        round(story.score, 3),
        story.change_type,
        passages.headline(first),
        first.url,
        items,
        len(story.independent),
        story.reasons,
        story.held_back,
        item_ids,
        story.parts,
        story.cut_off,
    )


def _unchanged(story_id: str, items: Sequence[Item], *, muted: bool) -> Listed:
    return Listed(
        story_id,
        _SCORE_OF_NO_CHANGE,
        ChangeType.NO_MATERIAL_CHANGE,
        passages.headline(items[0]),
        items[0].url,
        len(items),
        len(publishers.independent(items)),
        reasons=[],
        held_back="muted" if muted else "no_material_change",
        item_ids=[item.id for item in items],
    )
