"""Lessons of a few mostly unrelated items, as a short watchlist or a second edition brings them.

Among a handful, any item has a nearest neighbour that stands out, and in the other small lessons
that neighbour is nearly always its partner. These teach that it often is not.
"""

import dataclasses
import random
from collections.abc import Sequence

from signalforge_lab.training.rehearsal import Rehearsal

MARK = "+handful"

_OF_A_WEEK = 24
_OF_AN_INVENTED_LESSON = 6
_MOST_STORIES = 20
_WITH_A_PARTNER = 0.15  # of stories
_UNLISTED = 0.2  # of items
_HEADLINES_ONLY = 0.4  # of handfuls


def drawn_from(rehearsals: Sequence[Rehearsal]) -> list[Rehearsal]:
    chance = random.Random(0)
    originals = [r for r in rehearsals if r.lesson.events and r.lesson.origin == r.lesson.name]
    return [
        _handful(each, chance)
        for each in originals
        for _ in range(_OF_AN_INVENTED_LESSON if each.lesson.invented else _OF_A_WEEK)
    ]


def _handful(rehearsal: Rehearsal, chance: random.Random) -> Rehearsal:
    lesson = rehearsal.lesson
    bare = chance.random() < _HEADLINES_ONLY
    start = chance.randrange(max(len(lesson.editions) - 2, 1))
    editions = lesson.editions[start : start + chance.choice((1, 2, 3))]
    by_story: dict[str | None, list[str]] = {}
    for item in (item for items in editions for item in items):
        profile = rehearsal.profiles[item.id]
        if not bare or len(profile.of_channel("words")) == len(profile.of_channel("title")):
            by_story.setdefault(lesson.stories.get(item.id), []).append(item.id)
    unlisted = by_story.pop(None, [])
    count = min(chance.randint(2, _MOST_STORIES), len(by_story))
    chosen = set(chance.sample(unlisted, min(round(_UNLISTED * count), len(unlisted))))
    for own in chance.sample(list(by_story.values()), count):
        chosen.update(chance.sample(own, min(1 + (chance.random() < _WITH_A_PARTNER), len(own))))
    kept = ([item for item in items if item.id in chosen] for items in editions)
    small = dataclasses.replace(
        lesson,
        name=lesson.name + MARK,
        editions=[*filter(None, kept)],
        kinds={},
        ratings={},
    )
    return Rehearsal(small, {item_id: rehearsal.profiles[item_id] for item_id in chosen})
