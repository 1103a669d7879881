"""The parts of a draft by their paths, such as `stories[2].claims[0]`, and drafts with parts changed."""

import re
from collections.abc import Collection, Mapping

from signalforge_shared.domain.drafts import Draft, DraftClaim, DraftStory, LeadClaim
from signalforge_shared.untrusted import Untrusted

Part = DraftClaim | Untrusted
"""A sentence with its citations, or a piece of analysis."""

_PATH = re.compile(r"lead\[\d+\]|stories\[\d+\](?:\.(?:headline|analysis|watch|claims\[\d+\]))?")


def path_of(field: str) -> str | None:
    """The part, or else the story, that a fault's field lies in. None if it is the whole draft's."""
    return found.group() if (found := _PATH.match(field)) else None


def of(draft: Draft) -> dict[str, Part]:
    found: dict[str, Part] = {f"lead[{place}]": claim for place, claim in enumerate(draft.lead)}
    for place, story in enumerate(draft.stories):
        at = f"stories[{place}]"
        found[f"{at}.headline"] = story.headline
        found |= {f"{at}.claims[{number}]": claim for number, claim in enumerate(story.claims)}
        found |= {f"{at}.analysis": story.analysis, f"{at}.watch": story.watch}
    return found


def stories_of(draft: Draft) -> dict[str, DraftStory]:
    return {f"stories[{place}]": story for place, story in enumerate(draft.stories)}


def changed(draft: Draft, replaced: Mapping[str, Part], removed: Collection[str]) -> Draft:
    """A story goes with its headline, and a sentence of the lead with its story."""
    kept = {
        path: part for path, part in (of(draft) | dict(replaced)).items() if path not in removed
    }

    def under(prefix: str) -> list[Part]:
        return [part for path, part in kept.items() if path.startswith(prefix)]

    stories = [
        story.model_copy(
            update={
                "headline": kept[f"{at}.headline"],
                "claims": tuple(under(f"{at}.claims")),
                "analysis": kept.get(f"{at}.analysis", Untrusted()),
                "watch": kept.get(f"{at}.watch", Untrusted()),
            }
        )
        for at, story in stories_of(draft).items()
        if at not in removed and f"{at}.headline" in kept
    ]
    gone = {story.story_id for story in draft.stories} - {story.story_id for story in stories}
    lead = [c for c in under("lead") if isinstance(c, LeadClaim) and c.story_id not in gone]
    return _standing(lead, stories) if removed else Draft(lead=tuple(lead), stories=tuple(stories))


def _standing(lead: list[LeadClaim], stories: list[DraftStory]) -> Draft:
    """If no must-know story or no lead is left, the first story takes their place."""
    if stories and not any(story.must_know for story in stories):
        stories[0] = stories[0].model_copy(update={"must_know": True})
    if stories and not lead:
        lead = [LeadClaim(**dict(stories[0].headline), story_id=stories[0].story_id)]
    return Draft(lead=tuple(lead), stories=tuple(stories))
