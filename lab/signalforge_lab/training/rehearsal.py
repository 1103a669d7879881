"""The local judge at work on a lesson, day by day, with the curator's own steps and no database."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from signalforge_curator.learned.network import Network
from signalforge_curator.ledger import developments, verdicts
from signalforge_curator.ledger.decider import Decider
from signalforge_curator.ledger.verdicts import Verdict
from signalforge_curator.matching import matches
from signalforge_curator.matching.index import Edges, Index
from signalforge_curator.matching.known import Known
from signalforge_curator.matching.matches import Place, Scorers
from signalforge_curator.selecting.developments import Member
from signalforge_curator.understanding import languages, models, passages, profiles
from signalforge_curator.understanding.embedders import Embedder
from signalforge_curator.understanding.encoder import Vector
from signalforge_curator.understanding.loading import Loader
from signalforge_curator.understanding.models import Models
from signalforge_curator.understanding.profiles import Profile
from signalforge_lab.training.lessons import Lesson
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.domain.drafts import LOCAL_JUDGE
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType, LedgerEntry
from signalforge_shared.errors import SignalForgeError

Run = Callable[[str, Callable[[Sequence[str]], list[Vector]], Sequence[str]], list[Vector]]
"""Runs a named model on texts. Training passes one that remembers its results."""


def _run_now(
    name: str, model: Callable[[Sequence[str]], list[Vector]], texts: Sequence[str]
) -> list[Vector]:
    return model(texts) if texts else []


def models_for(lessons: Sequence[Lesson], settings: CuratorSettings) -> Models:
    """Those that the curator would load for these items."""
    in_english = [languages.is_english(i) for lesson in lessons for i in lesson.items.values()]
    loaded, missing = Loader().load(settings, multilingual=models.needs_multilingual(in_english))
    for name, cause in missing.items():
        raise SignalForgeError(f"Cannot load the embedding model {name}: {cause}")
    return loaded


@dataclass(frozen=True)
class Day:
    number: int
    """It stands for the edition's id, and counts from 1."""
    index: Index
    items: dict[str, Item]
    """Its own, which are the last rows of the index."""

    @property
    def undecided(self) -> list[int]:
        return list(range(len(self.index.profiles) - len(self.items), len(self.index.profiles)))

    @cached_property
    def edges(self) -> Edges:
        return self.index.neighbours(self.undecided, matches.NEIGHBOURS)


@dataclass(frozen=True)
class Rehearsal:
    lesson: Lesson
    profiles: Mapping[str, Profile]

    @classmethod
    def of(cls, lesson: Lesson, using: Models, run: Run = _run_now) -> Self:
        plain = {item.id: profiles.of(item) for item in lesson.items.values()}
        appraiser, english = using.appraisers.tuned, [i for i in plain if plain[i].english]
        texts = [passages.to_appraise(lesson.items[i]) for i in english]
        appraisals = dict(zip(english, run(appraiser.name, appraiser.logits, texts), strict=True))
        by_embedder: defaultdict[Embedder, list[str]] = defaultdict(list)
        for item_id, profile in plain.items():
            if embedder := using.embedder_for(profile):
                by_embedder[embedder].append(item_id)
        embeddings: dict[str, Vector] = {}
        for embedder, own in by_embedder.items():
            texts = [passages.to_embed(lesson.items[i]) for i in own]
            embeddings |= zip(own, run(embedder.name, embedder.embed, texts), strict=True)
        return cls(
            lesson,
            {i: using.completed(p, embeddings.get(i), appraisals.get(i)) for i, p in plain.items()},
        )

    def without_embeddings(self) -> "Rehearsal":
        plain = {i: dataclasses.replace(p, embedding=None) for i, p in self.profiles.items()}
        return Rehearsal(self.lesson, plain)

    def days(self, settings: CuratorSettings) -> Iterator[Day]:
        known: list[Profile] = []
        for number, items in enumerate(self.lesson.editions, 1):
            own = [self.profiles[item.id] for item in items]
            known = [p for p in known if p.day >= own[0].day - settings.look_back_days] + own
            yield Day(number, Index(known), {item.id: item for item in items})


class Ledger:
    """What has been decided so far. One rehearsal can keep several, one for each judge."""

    def __init__(self, settings: CuratorSettings, types: Mapping[ChangeType, Network]) -> None:
        self._settings, self._type_networks = settings, types
        self.places: dict[str, Place] = {}
        self.members: list[Member] = []

    @property
    def stories(self) -> dict[str, str]:
        return {item_id: place.story_id for item_id, place in self.places.items()}

    def known(self, day: Day) -> Known:
        return Known(day.index, [self.places.get(each.item_id) for each in day.index.profiles])

    def decide(self, day: Day, scorers: Scorers) -> None:
        matched = matches.match(
            day.index, day.edges, self.known(day).places, day.undecided, scorers, self._settings
        )
        self._merge({old: each.earlier[0] for each in matched for old in each.earlier[1:]})
        types: defaultdict[str, list[ChangeType]] = defaultdict(list)
        newest = {}
        for member in self.members:
            if member.entry.change_type != ChangeType.NO_MATERIAL_CHANGE:
                types[member.entry.story_id].append(member.entry.change_type)
                newest[member.entry.story_id] = member.development_id
        decider = Decider(self.known(day), day.items, self._type_networks)
        decisions = [
            decision
            for each in matched
            for decision in decider.story(each, types[each.earlier[0]] if each.earlier else [])
        ]
        valid, refusals = verdicts.check(decisions, day.items, {s: s for s in newest}, bound={})
        assert not refusals, refusals
        self.places |= developments.places(valid, self.places, newest)
        for verdict in valid:
            self._append(verdict, day.number)

    def _merge(self, survivors: Mapping[str, str]) -> None:
        for item_id, place in self.places.items():
            if place.story_id in survivors:
                self.places[item_id] = dataclasses.replace(
                    place, story_id=survivors[place.story_id]
                )
        for at, member in enumerate(self.members):
            if survivor := survivors.get(member.entry.story_id):
                entry = member.entry.model_copy(update={"story_id": survivor})
                self.members[at] = dataclasses.replace(member, entry=entry)

    def _append(self, verdict: Verdict, edition_id: int) -> None:
        assert verdict.finding
        item, place = verdict.item, self.places[verdict.item.id]
        entry = LedgerEntry(
            id=len(self.members),
            story_id=place.story_id,
            edition_id=edition_id,
            item_id=item.id,
            version=item.version,
            judge=LOCAL_JUDGE,
            **dict(verdict.finding),
        )
        self.members.append(Member(entry, item, place.development_id, place.reports, told_in=None))
