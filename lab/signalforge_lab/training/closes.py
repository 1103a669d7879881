"""Rehearses the close of each day, from a ledger that has been decided already."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from signalforge_curator.learned.network import Network
from signalforge_curator.learned.weights import Weights
from signalforge_curator.matching.known import Known
from signalforge_curator.matching.matches import Place, Scorers
from signalforge_curator.selecting import developments, selection, sources
from signalforge_curator.selecting.audience import Audience
from signalforge_curator.selecting.developments import Development, History, Member
from signalforge_curator.understanding import passages
from signalforge_lab import brief_scores
from signalforge_lab.brief_scores import Score, Shown
from signalforge_lab.training.rehearsal import Day, Ledger, Rehearsal
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.domain.ledger import ChangeType


@dataclass(frozen=True)
class Decided:
    """A rehearsal's ledger as it stood after each day."""

    rehearsal: Rehearsal
    settings: CuratorSettings
    places: list[dict[str, Place]]
    members: list[list[Member]]

    def closes(self, told: Mapping[str, int]) -> Iterator[tuple[Day, Known, list[Development]]]:
        """`told` has the day on which each development was told. The caller adds to it."""
        days = self.rehearsal.days(self.settings)
        for day, places, members in zip(days, self.places, self.members, strict=True):
            history = History.of(day.number, [(n, True) for n in range(day.number - 1, 0, -1)])
            active = {m.development_id for m in members if m.entry.edition_id == day.number}
            own = [
                dataclasses.replace(member, told_in=told.get(member.development_id))
                for member in members
                if member.development_id in active
            ]
            known = Known(day.index, [places[each.item_id] for each in day.index.profiles])
            yield day, known, developments.gather(own, history)


def decide(
    rehearsal: Rehearsal,
    settings: CuratorSettings,
    scorers: Scorers,
    types: Mapping[ChangeType, Network],
) -> Decided:
    ledger, decided = Ledger(settings, types), Decided(rehearsal, settings, [], [])
    for day in rehearsal.days(settings):
        ledger.decide(day, scorers)
        decided.places.append(dict(ledger.places))
        decided.members.append(list(ledger.members))
    return decided


def score(decided: Decided, weights: Weights) -> Score:
    """The figures of the briefs that the local editor would write, if it left nothing out."""
    lesson = decided.rehearsal.lesson
    told: dict[str, int] = {}
    headlined: dict[str, int] = {}
    consequences: dict[str, float] = {}
    shown = []
    for day, known, gathered in decided.closes(told):
        audience = Audience(told={known.story_of(i) or "": when for i, when in headlined.items()})
        selected = selection.select(gathered, known, weights, audience, "en", consequences)
        consequences |= {each.development.id: each.consequence for each in selected.graded}
        date = next(iter(day.items.values())).seen_at.date()
        for story in [each for each in selected.ranked if each.has_a_place]:
            headline = story.headlined.headline
            told |= {each.development.id: day.number for each in story.developments}
            headlined[headline.id] = day.number
            cited = [headline.url, *(each.headline.url for each in story.developments)]
            listed = [item.url for item in sources.of(story, gathered)]
            title = passages.headline(headline)
            shown.append(Shown(date, title, story.change_type, story.must_know, cited, listed))
    items = {item.id: (item.url, item.published.date()) for item in lesson.items.values()}
    return brief_scores.score(shown, len(lesson.editions), lesson.events, items)
