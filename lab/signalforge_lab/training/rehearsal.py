"""The local judge's grouping of a corpus, day by day, with no database."""

import dataclasses
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from signalforge_curator.local import grouping
from signalforge_curator.search import profiles
from signalforge_curator.search.embedder import Embedder
from signalforge_curator.search.index import Edges, Index
from signalforge_curator.search.profiles import Profile
from signalforge_lab.corpus import Corpus
from signalforge_shared.config.curator import CuratorSettings


@dataclass(frozen=True)
class Rehearsal:
    corpus: Corpus
    editions: list[list[Profile]]

    @classmethod
    def of(cls, corpus: Corpus, embedder: Embedder | None, *, multilingual: bool = False) -> Self:
        editions = corpus.editions()
        readable = [
            item
            for items in editions
            for item in items
            if embedder and (multilingual or profiles.is_latin(item))
        ]
        vectors = embedder.embed([profiles.passage(item) for item in readable]) if embedder else []
        embeddings = {item.id: vector for item, vector in zip(readable, vectors, strict=True)}
        return cls(
            corpus, [[profiles.of(i, embeddings.get(i.id)) for i in items] for items in editions]
        )

    def without_embeddings(self) -> "Rehearsal":
        plain = [[dataclasses.replace(p, embedding=None) for p in each] for each in self.editions]
        return Rehearsal(self.corpus, plain)

    def spread(self) -> "Rehearsal":
        """With some items a day or two late. Labelled news seldom goes on for days, as real news does."""
        late = random.Random(0)
        days = defaultdict(list)
        for profile in (each for edition in self.editions for each in edition):
            day = profile.day + late.choice((0, 0, 1, 2))
            days[day].append(dataclasses.replace(profile, day=day))
        return Rehearsal(self.corpus, [days[day] for day in sorted(days)])

    def days(self, settings: CuratorSettings) -> "Iterator[Day]":
        known: list[Profile] = []
        for edition in self.editions:
            known = [
                p for p in known if p.day >= edition[0].day - settings.look_back_days
            ] + edition
            index = Index(known)
            undecided = list(range(len(known) - len(edition), len(known)))
            yield Day(index, index.neighbours(undecided, grouping.NEIGHBOURS), undecided)


@dataclass(frozen=True)
class Day:
    index: Index
    edges: Edges
    undecided: list[int]


class Stories:
    """The story of each item so far. One rehearsal can keep several, one for each judge."""

    def __init__(self, settings: CuratorSettings) -> None:
        self._settings = settings
        self.of_item: dict[str, str] = {}

    def decide(self, day: Day, score: grouping.Scorer) -> None:
        item_ids = [profile.item_id for profile in day.index.profiles]
        stories = [self.of_item.get(item_id) for item_id in item_ids]
        grouped = grouping.group(
            day.index, day.edges, stories, day.undecided, score, self._settings
        )
        for group in grouped.groups:
            story, *merged = group.stories or [item_ids[group.rows[0]]]
            self.of_item |= {item_ids[row]: story for row in group.rows}
            if merged:
                self.of_item |= {item: story for item, old in self.of_item.items() if old in merged}
