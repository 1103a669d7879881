"""Trains the local judge's grouping, and cross-validates it by story.

Examples are the pairs of groups that come up while each corpus is grouped: first by a teacher, who
knows the labels but errs at random, and then by a network that has learnt from that. The second
pass shows the mixed groups that the network's own mistakes make, such as all items on one topic.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from signalforge_curator.local import later_days
from signalforge_curator.local.comparison import MEANING, TRAITS, Pairs
from signalforge_curator.local.grouping import Scorer
from signalforge_curator.local.network import Matrix, Network
from signalforge_curator.local.weights import Weights
from signalforge_lab import scores
from signalforge_lab.corpus import Corpus
from signalforge_lab.training import fitting
from signalforge_lab.training.rehearsal import Day, Rehearsal, Stories
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.errors import BadInputError

FOLDS = 5

_TEACHERS = 2
_SAY_OF_A_SPREAD_COPY = 0.5
_SLIPS = 0.02
_UNRELATED = 0.42
_FEWEST_EXAMPLES = 50


@dataclass(frozen=True)
class Examples:
    inputs: list[str]
    features: Matrix
    truth: Matrix
    weights: Matrix
    folds: Matrix
    """For each example and fold, whether one of its items is in a story of that fold."""


def fold_of(story: str) -> int:
    return zlib.crc32(story.encode()) % FOLDS


def gather(rehearsals: Sequence[Rehearsal], settings: CuratorSettings) -> list[Examples]:
    parts = []
    lessons = [(each, _TEACHERS, 1.0) for each in rehearsals]
    lessons += [(each.spread(), 1, _SAY_OF_A_SPREAD_COPY) for each in rehearsals]
    for rehearsal, teachers, say in lessons:
        teacher = _Teacher(rehearsal.corpus)
        passes = [Stories(settings) for _ in range(teachers)]
        for day in rehearsal.days(settings):
            for stories in passes:
                stories.decide(day, teacher.scorer(day))
        if len(teacher.rows) < _FEWEST_EXAMPLES:
            raise BadInputError(f'{rehearsal.corpus.name} has too few items with a "story" label.')
        parts.append(teacher.examples(say))
    return parts


def practise(
    rehearsals: Sequence[Rehearsal], settings: CuratorSettings, student: Network
) -> list[Examples]:
    parts = []
    for rehearsal in rehearsals:
        teacher, stories = _Teacher(rehearsal.corpus), Stories(settings)
        for day in rehearsal.days(settings):
            stories.decide(day, teacher.watching(day, student))
        parts.append(teacher.examples(1))
    return parts


def learn(
    rehearsals: Sequence[Rehearsal],
    settings: CuratorSettings,
    *,
    meaning: bool,
    without_folds: Sequence[int | None] = (None,),
) -> list[Network]:
    """A network for each fold that is to be left out."""
    taught, networks = gather(rehearsals, settings), []
    for fold in without_folds:
        practised = practise(rehearsals, settings, _fit(taught, meaning, fold))
        networks.append(_fit(taught + practised, meaning, fold))
    return networks


def _fit(parts: Sequence[Examples], meaning: bool, without_fold: int | None) -> Network:
    columns = ("features", "truth", "weights", "folds")
    examples = Examples(
        parts[0].inputs, *(np.concatenate([getattr(p, c) for p in parts]) for c in columns)
    )
    kept = slice(None) if without_fold is None else examples.folds[:, without_fold] == 0
    used = [name not in TRAITS and (meaning or MEANING not in name) for name in examples.inputs]
    return fitting.fit(
        [name for name, wanted in zip(examples.inputs, used, strict=True) if wanted],
        examples.features[kept][:, used],
        examples.truth[kept],
        examples.weights[kept],
        units=16,
        members=4,
        penalty=1,
        epochs=5,
    )


def train(rehearsals: Sequence[Rehearsal], settings: CuratorSettings) -> Weights:
    plain = [rehearsal.without_embeddings() for rehearsal in rehearsals]
    return Weights(
        with_meaning=learn(rehearsals, settings, meaning=True)[0],
        words_only=learn(plain, settings, meaning=False)[0],
    )


def cross_validate(
    rehearsals: Sequence[Rehearsal], settings: CuratorSettings, *, meaning: bool
) -> dict[str, tuple[float, float, float]]:
    """Each fold's network groups the whole of each file, and is scored on the stories that it
    never saw. Taking the others out of the file would make the task far easier."""
    networks = learn(rehearsals, settings, meaning=meaning, without_folds=range(FOLDS))
    results = {}
    for rehearsal in rehearsals:
        corpus, unseen = rehearsal.corpus, dict[str, scores.ItemScore]()
        for fold, found in enumerate(perform(rehearsal, networks, settings)):
            scored = scores.by_item(corpus, found)
            unseen |= {
                item: s for item, s in scored.items() if fold_of(corpus.stories[item]) == fold
            }
        results[corpus.name] = scores.b_cubed(unseen)
    return results


def perform(
    rehearsal: Rehearsal, networks: Sequence[Network], settings: CuratorSettings
) -> list[dict[str, str]]:
    """Each network's story for each item."""
    outcomes = [Stories(settings) for _ in networks]
    for day in rehearsal.days(settings):
        for network, stories in zip(networks, outcomes, strict=True):
            stories.decide(day, _scorer(network))
    return [stories.of_item for stories in outcomes]


def _scorer(network: Network) -> Scorer:
    return lambda pairs, _: later_days.corrected(network.probability, pairs.features)


class _Teacher:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._random = np.random.default_rng(0)
        self._inputs: list[str] = []
        self._met: set[tuple[frozenset[str], ...]] = set()
        self.rows: list[tuple[Matrix, float, float, list[bool]]] = []

    def scorer(self, day: Day) -> Scorer:
        def score(pairs: Pairs, rows_of: Callable[[int], list[int]]) -> Matrix:
            self._inputs = sorted(pairs.features)
            features = np.column_stack([pairs.features[name] for name in self._inputs])
            chances, likeness = np.zeros(len(features)), pairs.features["likeness"]
            for place, ends in enumerate(zip(pairs.first, pairs.second, strict=True)):
                one, other = (
                    frozenset(day.index.profiles[r].item_id for r in rows_of(e)) for e in ends
                )
                chances[place] = self._learn(one, other, features[place], likeness[place])
            slips = self._random.random(len(chances)) < _SLIPS * (likeness > 0.35)
            order = np.clip(likeness + self._random.normal(0, 0.05, len(chances)), 0, 1)
            return np.where((chances > 0.5) ^ slips, 0.7 + 0.24 * order, 0)

        return score

    def watching(self, day: Day, student: Network) -> Scorer:
        """The student decides, and the teacher only notes what was right."""
        note = self.scorer(day)

        def score(pairs: Pairs, rows_of: Callable[[int], list[int]]) -> Matrix:
            note(pairs, rows_of)
            return student.probability(pairs.features)

        return score

    def examples(self, say: float) -> Examples:
        features, truth, weights, folds = map(np.array, zip(*self.rows, strict=True))
        # A corpus has as much say as it has labels, however many pairs they gave.
        weights *= say * len(self._corpus.stories) / weights.sum()
        return Examples(self._inputs, features, truth, weights, folds)

    def _learn(
        self, one: frozenset[str], other: frozenset[str], features: Matrix, likeness: float
    ) -> float:
        """Note an example, and return the share of its pairs of items that are one story."""
        corpus = self._corpus
        if corpus.within_day and len({corpus.dates[item] for item in one | other}) > 1:
            return 0
        ours, theirs = (Counter(map(corpus.stories.get, items)) for items in (one, other))
        labels = [story for story in ours | theirs if story]
        same = sum(ours[story] * theirs[story] for story in labels) / (len(one) * len(other))
        # Nobody has said that two unlabelled items differ, but unless they are much alike they do.
        if (labels or likeness < _UNRELATED) and (one, other) not in self._met:
            self._met.add((one, other))
            folds = [any(fold_of(story) == fold for story in labels) for fold in range(FOLDS)]
            self.rows.append((features, same, min(len(one), len(other)) ** 0.5, folds))
        return same
