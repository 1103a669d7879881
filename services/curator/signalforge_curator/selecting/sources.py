"""The items that go with a story into the materials. Only these can be cited or listed."""

from collections.abc import Sequence

from signalforge_curator.selecting.developments import Development
from signalforge_curator.selecting.grading import Graded
from signalforge_curator.selecting.ranking import Ranked
from signalforge_shared.domain.drafts import LOCAL_JUDGE
from signalforge_shared.domain.items import Item

_ITEMS_A_STORY = 12
_SURE_ENOUGH = 0.6  # a link to something else costs more than a missing link


def of(story: Ranked, developments: Sequence[Development]) -> list[Item]:
    """Each development's clearest report, the headline's first, then one for each other publisher."""
    told = sorted(story.developments, key=lambda each: each is not story.headlined)
    chosen = {each.headline.id: each.headline for each in told}
    others = [item for each in told for item in _sure_reports(each)]
    others.sort(key=lambda item: (item.aggregator, not item.text))
    others += _placed_by_a_model(story.story_id, developments)
    publishers = {item.publisher for item in chosen.values()}
    for item in others:
        has_room = item.publisher not in publishers or len(others) <= _ITEMS_A_STORY
        if has_room and len(chosen) < _ITEMS_A_STORY:
            chosen.setdefault(item.id, item)
            publishers.add(item.publisher)
    return list(chosen.values())


def _sure_reports(graded: Graded) -> list[Item]:
    doubtful = {
        member.item.id
        for member in graded.development.members
        if member.entry.judge == LOCAL_JUDGE and member.entry.confidence < _SURE_ENOUGH
    }
    return [item for item in graded.development.reports if item.id not in doubtful]


def _placed_by_a_model(story_id: str, developments: Sequence[Development]) -> list[Item]:
    """A model names only the story, also for the results of its web searches."""
    return [
        member.item
        for development in developments
        if development.story_id == story_id
        for member in development.members
        if member.entry.judge != LOCAL_JUDGE
        and member.entry.edition_id in development.history.current
    ]
