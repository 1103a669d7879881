"""Trains the networks that link items into developments, and developments into stories.

Examples are the pairs of groups that come up while each lesson is matched: first by a teacher, who
knows the labels but errs at random, and then by a network that has learnt from that. The second
pass shows the mixed groups that the network's own mistakes make, such as all items on one topic.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from signalforge_curator.learned.network import Network
from signalforge_curator.learned.weights import LinkWeights
from signalforge_curator.matching import scoring
from signalforge_curator.matching.comparison import MEANING, TRAITS
from signalforge_curator.matching.matches import Scorers
from signalforge_lab import scores
from signalforge_lab.training import fitting, graders, handfuls, parallel
from signalforge_lab.training.rehearsal import Ledger, Rehearsal
from signalforge_lab.training.teacher import FOLDS, Examples, Teacher, fold_of
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.errors import BadInputError

_FEWEST_EXAMPLES = 50
_SAY_OF_INVENTED_NEWS = 1.5
_SAY_OF_A_HANDFUL = 2.0
_SHARE_FOR_STEPS = 0.4  # of their say as invented news
_SAY_OF_A_CORPUS = 1.5
_SAY_OF_TWO_LANGUAGES = 2.0
_NOT_FOR_STORIES = ("hours",)  # the corpora of stories have no times of day


@dataclass(frozen=True)
class Gathered:
    developments: list[Examples]
    stories: list[Examples]

    def __add__(self, other: "Gathered") -> "Gathered":
        return Gathered(self.developments + other.developments, self.stories + other.stories)


def alone(network: Network) -> LinkWeights:
    """For rehearsals in which either all items have embeddings or none has."""
    return LinkWeights(with_meaning=network, words_only=network)


def gather(
    rehearsals: Sequence[Rehearsal],
    settings: CuratorSettings,
    developments: LinkWeights | None = None,
    stories: LinkWeights | None = None,
) -> Gathered:
    """Where no weights are given, the labels decide."""
    work = partial(_gather, settings=settings, developments=developments, stories=stories)
    return sum(parallel.each(work, rehearsals), Gathered([], []))


def _gather(
    rehearsal: Rehearsal,
    settings: CuratorSettings,
    developments: LinkWeights | None,
    stories: LinkWeights | None,
) -> Gathered:
    lesson, ledger = rehearsal.lesson, Ledger(settings, graders.provisional_types())
    teachers = Teacher(lesson, lesson.reported), Teacher(lesson, lesson.stories)
    of_developments = scoring.development_scorer(developments) if developments else None
    of_stories = scoring.story_scorer(stories) if stories else None
    for day in rehearsal.days(settings):
        first = teachers[0].scorer(day, of_developments) if lesson.events else of_developments
        assert first, "a lesson without events needs weights for its developments"
        ledger.decide(day, Scorers(first, teachers[1].scorer(day, of_stories)))
    say = _SAY_OF_INVENTED_NEWS if lesson.invented else 1 if lesson.events else _SAY_OF_A_CORPUS
    say = _SAY_OF_A_HANDFUL if lesson.name.endswith(handfuls.MARK) else say
    noted = (teacher.examples() for teacher in teachers)
    return Gathered(*([_weighed(each, say)] if each else [] for each in noted))


def _weighed(examples: Examples, say: float) -> Examples:
    lower, higher = (
        examples.features[:, examples.inputs.index(f"{end}_english")] for end in ("lower", "higher")
    )
    says = np.where(higher - lower > 0.5, say * _SAY_OF_TWO_LANGUAGES, say)
    return dataclasses.replace(examples, weights=examples.weights * says)


def fit_developments(gathered: Gathered, *, meaning: bool) -> Network:
    return _fit(gathered.developments, meaning, (), None)


def fit_stories(gathered: Gathered, *, meaning: bool, without_fold: int | None = None) -> Network:
    return _fit(gathered.stories, meaning, _NOT_FOR_STORIES, without_fold)


def _fit(
    parts: Sequence[Examples], meaning: bool, unused: Sequence[str], without_fold: int | None
) -> Network:
    if sum(len(part.truth) for part in parts) < _FEWEST_EXAMPLES:
        raise BadInputError('There are too few items with a "story" label to learn from.')
    columns = ("features", "truth", "weights", "folds")
    examples = Examples(
        parts[0].inputs, *(np.concatenate([getattr(p, c) for p in parts]) for c in columns)
    )
    kept = slice(None) if without_fold is None else examples.folds[:, without_fold] == 0
    used = [
        name not in (*TRAITS, *unused) and (meaning or MEANING not in name)
        for name in examples.inputs
    ]
    return fitting.fit(
        [name for name, wanted in zip(examples.inputs, used, strict=True) if wanted],
        examples.features[kept][:, used],
        examples.truth[kept],
        examples.weights[kept],
        units=24,
        members=4,
        penalty=0.1,
        epochs=6,
    )


def learn_both(
    rehearsals: Sequence[Rehearsal], settings: CuratorSettings, *, meaning: bool
) -> tuple[Network, Network, Gathered]:
    """The network for developments, the one for stories, and the examples that they came from."""
    with_events = [each for each in rehearsals if each.lesson.events]
    # The teacher only has to start the networks off, for which half of the lessons are enough.
    taught = gather(with_events[::2], settings)
    developments = alone(fit_developments(taught, meaning=meaning))
    taught += gather(
        [each for each in rehearsals if not each.lesson.events], settings, developments
    )
    stories = alone(fit_stories(taught, meaning=meaning))
    practised = [*rehearsals, *handfuls.drawn_from(rehearsals)]
    both = taught + gather(practised, settings, developments, stories)
    return fit_developments(both, meaning=meaning), fit_stories(both, meaning=meaning), both


def with_steps(
    learnt: tuple[Network, Network, Gathered],
    steps: Sequence[Rehearsal],
    settings: CuratorSettings,
    *,
    meaning: bool,
) -> Network:
    """The network for developments among few items: the usual one, fitted again with these added.

    In a real week a big step has many reports, and a lone later item is mostly a retelling. On a short
    watchlist it is as often the next step.
    """
    developments, stories, examples = learnt
    added = gather(steps, settings, alone(developments), alone(stories)).developments
    lighter = [dataclasses.replace(each, weights=each.weights * _SHARE_FOR_STEPS) for each in added]
    return fit_developments(examples + Gathered(lighter, []), meaning=meaning)


def cross_validate(
    rehearsal: Rehearsal,
    settings: CuratorSettings,
    developments: LinkWeights,
    by_fold: Sequence[Network],
) -> tuple[float, float, float]:
    """Each fold's network groups the whole lesson, and is scored on the stories that it never saw.
    Taking the others out of the lesson would make the task far easier."""
    lesson = rehearsal.lesson
    ledgers = [Ledger(settings, graders.provisional_types()) for _ in range(FOLDS)]
    for day in rehearsal.days(settings):
        for network, ledger in zip(by_fold, ledgers, strict=True):
            ledger.decide(day, scoring.scorers(developments, alone(network)))
    unseen: dict[str, scores.ItemScore] = {}
    for fold, ledger in enumerate(ledgers):
        scored = scores.by_item(lesson, ledger.stories)
        unseen |= {item: s for item, s in scored.items() if fold_of(lesson.stories[item]) == fold}
    return scores.b_cubed(unseen)
