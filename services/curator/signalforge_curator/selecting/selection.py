"""From an edition's developments to its ranked stories. Training rehearses this same function."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from signalforge_curator.learned.weights import Weights
from signalforge_curator.matching.index import Index
from signalforge_curator.matching.known import Known
from signalforge_curator.selecting import floor, grading, places, ranking
from signalforge_curator.selecting.audience import Audience
from signalforge_curator.selecting.developments import Development
from signalforge_curator.selecting.grading import Graded
from signalforge_curator.selecting.ranking import Ranked
from signalforge_shared.config.settings import Language

RECENT_DAYS = 7


@dataclass(frozen=True)
class Selection:
    graded: list[Graded]
    ranked: list[Ranked]
    floor: float


def select(
    developments: Sequence[Development],
    known: Known,
    weights: Weights,
    audience: Audience,
    language: Language,
    recent_consequences: Mapping[str, float],
) -> Selection:
    """`recent_consequences` has those of the developments of the last RECENT_DAYS, by id."""
    untold = [
        each
        for each in developments
        if each.is_untold(audience.told.get(each.story_id))
        or (each.story_id in audience.missed and each.was_passed_over)
    ]
    if not untold:
        return Selection([], [], 0)
    graded = grading.grade(untold, known, weights, language)
    consequences = {**recent_consequences, **{g.development.id: g.consequence for g in graded}}
    least = _floor(known.index, list(consequences.values()))
    ranked = places.allot(ranking.rank(graded, audience, least), audience, least)
    return Selection(graded, ranked, least)


def _floor(index: Index, consequences: Sequence[float]) -> float:
    ages = index.days.max(initial=0) - index.days
    recent = ages < RECENT_DAYS
    if not recent.any():
        return 0
    # A day on which nothing arrived, as when the machine was off, says nothing of the watchlist.
    days_with_items = len(set(ages[recent].round().tolist()))
    foreign_share = 1 - float(index.english[recent].mean())
    return floor.of(int(recent.sum()), days_with_items, consequences, foreign_share)
