"""Which of the stories over the floor get the brief's places, and which must be known."""

from collections import Counter
from collections.abc import Sequence

from signalforge_curator.learned.network import log_odds
from signalforge_curator.selecting.audience import Audience
from signalforge_curator.selecting.ranking import Ranked
from signalforge_shared.rules.drafts import MOST_MUST_KNOW

_SPARES = 5  # offered beyond the brief's length, so that a model editor has a choice
_MAJOR_STORIES = 3
_PLACES_FOR_EACH_MAJOR = 4
_USUAL_MUST_KNOW = 3
_FLOORS_TO_BE_MUST_KNOW = 1.7


def allot(ranked: Sequence[Ranked], audience: Audience, floor: float) -> list[Ranked]:
    """From stories in order of score. Those with a place come first, and then the spares."""
    most = audience.brief.max_stories
    fit = [each for each in ranked if not each.held_back]
    _keep_sections_short(fit, audience)
    fit = [each for each in fit if not each.held_back]
    first_served = [
        *(each for each in fit if each.story_id in audience.missed),
        *_major(fit, min(_MAJOR_STORIES, most // _PLACES_FOR_EACH_MAJOR)),
        *(each for each in fit if each.cut_off is None),
        *_in_turns([each for each in fit if each.section]),
    ]
    queue = list({each.story_id: each for each in (*first_served, *fit)}.values())
    chosen, others = queue[:most], queue[most:]
    for each in chosen:
        each.has_a_place = True
    if others:
        kept = {each.story_id for each in first_served}
        _raise_cut_offs([each for each in chosen if each.story_id not in kept], others)
    for each in others[_SPARES:]:
        each.held_back = "rank"

    chosen = [each for each in fit if each.has_a_place]
    for place, each in enumerate(chosen[:MOST_MUST_KNOW]):
        each.must_know = not place or _must_be_known(each, place, floor)
    chosen.sort(key=lambda each: not each.must_know)
    return chosen + others + [each for each in ranked if each.held_back not in (None, "rank")]


def _keep_sections_short(fit: Sequence[Ranked], audience: Audience) -> None:
    for section in audience.brief.sections:
        own = [each for each in fit if each.section == section.name]
        own.sort(key=lambda each: each.cut_off is not None)
        for each in own[section.max_stories :]:
            # One that the user asked for by name is told even so.
            if each.cut_off is not None:
                each.held_back = "section_full"
                each.cut_off = max(each.score, own[section.max_stories - 1].score)


def _major(fit: Sequence[Ranked], count: int) -> list[Ranked]:
    """Interests are priors: however many stories match them, the day's biggest keep a place."""
    biggest = sorted(fit, key=lambda each: each.parts.personal - each.score)[:count]
    return [e for e in biggest if e.headlined.grade >= 2 and e.parts.interests >= 0]


def _in_turns(stories: Sequence[Ranked]) -> list[Ranked]:
    """Each section's best before any second best, in case their lengths exceed the brief's."""
    seen: Counter[str | None] = Counter()
    turns = {}
    for each in stories:
        seen[each.section] += 1
        turns[each.story_id] = seen[each.section]
    return sorted(stories, key=lambda each: turns[each.story_id])


def _raise_cut_offs(by_score: Sequence[Ranked], without_a_place: Sequence[Ranked]) -> None:
    """In a full brief, a story has to match the last one that got in by its score."""
    for each in (*by_score, *without_a_place):
        if by_score and each.cut_off is not None:
            each.cut_off = max(each.cut_off, by_score[-1].score)
        elif not by_score:
            each.cut_off = None  # every place was kept for something, so no score would have done


def _must_be_known(story: Ranked, place: int, floor: float) -> bool:
    if any(each.grade == 3 for each in story.developments):
        return True
    odds = max(float(log_odds(each.consequence)) for each in story.developments)
    odds += story.parts.firsthand + story.parts.personal
    return place < _USUAL_MUST_KNOW and odds >= float(log_odds(_FLOORS_TO_BE_MUST_KNOW * floor))
