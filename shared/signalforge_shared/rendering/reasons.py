"""Why a story is in the brief, in words."""

from collections.abc import Sequence

from signalforge_shared.domain.items import Item
from signalforge_shared.domain.materials import Materials, RankReason, StoryMaterials
from signalforge_shared.rendering.phrases import Phrases

_NAMED_PUBLISHERS = 3


def why_here(story: StoryMaterials, say: Phrases) -> str:
    """Only what sets this story apart, so most stories have none."""
    return say("space").join(filter(None, (_reason(reason, say) for reason in story.reasons)))


def ranking(
    story: StoryMaterials, items: Sequence[Item], materials: Materials, say: Phrases
) -> str:
    """It stands in for analysis, so it holds no number: the count of publishers is a field."""
    said = [why_here(story, say)]
    if story.publishers > 1 or not any(each.code == "primary_source" for each in story.reasons):
        said.append(_coverage(story, items, materials, say))
    return say("space").join(filter(None, said))


def _reason(reason: RankReason, say: Phrases) -> str:
    if reason.code in ("carried_over", "followed", "missed", "taste"):
        return say(f"why_{reason.code}")
    if reason.code == "primary_source" and not reason.subject:
        return say("why_primary_source_unnamed")
    if reason.subject:
        return say(f"why_{reason.code}", subject=reason.subject)
    return ""


def _coverage(
    story: StoryMaterials, items: Sequence[Item], materials: Materials, say: Phrases
) -> str:
    names = list(story.independent) or [items[0].publisher]
    if story.publishers <= 1:
        return say("why_single", name=names[0])
    rivals = [other.publishers for other in materials.stories if other is not story]
    if rivals and story.publishers > max(rivals):
        return say("why_widest")
    named = names[: min(_NAMED_PUBLISHERS, story.publishers)]
    if story.publishers > len(named):
        named.append(say("why_others"))
    return say("why_coverage", names=say.listed(named))
