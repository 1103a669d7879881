"""Trains every weight that ships with SignalForge, and prints how the result does on unseen news.

python -m signalforge_lab.training.shipping CORPORA LABELS WORKSHOP
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from signalforge_curator import learned
from signalforge_curator.learned import weights as weight_files
from signalforge_curator.learned.network import Network
from signalforge_curator.learned.weights import LinkWeights, Weights
from signalforge_curator.ledger.change_types import MARKED_TYPES
from signalforge_curator.matching import scoring
from signalforge_curator.understanding.turns import FILE as TURNS_FILE
from signalforge_lab import brief_scores, tables
from signalforge_lab.training import closes, graders, lessons, links, parallel, reads, turns
from signalforge_lab.training.closes import Decided
from signalforge_lab.training.item_models import HALVES, ItemModels
from signalforge_lab.training.rehearsal import Rehearsal
from signalforge_lab.training.syllabus import Syllabus
from signalforge_lab.training.teacher import FOLDS
from signalforge_lab.training.workshop import Workshop
from signalforge_shared.config.curator import CuratorSettings

SETTINGS = CuratorSettings()

_ONE_WEEK_IN = 3  # is enough for the networks that work without embeddings
_FOLDS_OF_WEEKS = 3


@dataclass(frozen=True)
class Links:
    developments: LinkWeights
    developments_among_few: LinkWeights
    stories: LinkWeights


def rehearsals(syllabus: Syllabus, made: ItemModels, workshop: Workshop) -> list[Rehearsal]:
    """Of every lesson, each appraised by models that have not learnt from it."""
    by_half = [made.of_half(half) for half in HALVES]
    first_half = {lesson.name for lesson in syllabus.half(0)}
    short_watchlists = [lessons.of_few_publishers(week) for week in syllabus.weeks[2::2]]
    return [
        Rehearsal.of(lesson, by_half[lesson.origin in first_half], workshop.run)
        for lesson in (
            *syllabus.weeks,
            *syllabus.retold_weeks,
            *short_watchlists,
            *syllabus.invented,
            *(part for whole in syllabus.invented for part in lessons.in_parts(whole)),
            *syllabus.corpora,
        )
    ]


def without_embeddings(rehearsed: Sequence[Rehearsal]) -> list[Rehearsal]:
    weeks = [each for each in rehearsed if each.lesson.events and not each.lesson.invented]
    others = [each for each in rehearsed if each.lesson.invented or not each.lesson.events]
    return [each.without_embeddings() for each in (*weeks[::_ONE_WEEK_IN], *others)]


def link_weights(
    rehearsed: Sequence[Rehearsal], syllabus: Syllabus, made: ItemModels, workshop: Workshop
) -> tuple[Links, links.Gathered]:
    """With the examples of the networks that use embeddings."""
    learn = partial(links.learn_both, settings=SETTINGS)
    by_meaning = workshop.once("links", partial(learn, rehearsed, meaning=True))
    by_words = workshop.once(
        "links-by-words", partial(learn, without_embeddings(rehearsed), meaning=False)
    )

    def with_steps() -> tuple[Network, Network]:
        appraising = made.of_half(0)
        steps = [
            Rehearsal.of(part, appraising, workshop.run)
            for whole in syllabus.steps
            for part in (whole, *lessons.in_parts(whole))
        ]
        plain = [each.without_embeddings() for each in steps]
        return (
            links.with_steps(by_meaning, steps, SETTINGS, meaning=True),
            links.with_steps(by_words, plain, SETTINGS, meaning=False),
        )

    def both(with_meaning: Network, words_only: Network) -> LinkWeights:
        embedder = made.embedder.identity
        return LinkWeights(with_meaning=with_meaning, words_only=words_only, embedder=embedder)

    linking = Links(
        developments=both(by_meaning[0], by_words[0]),
        developments_among_few=both(*workshop.once("steps", with_steps)),
        stories=both(by_meaning[1], by_words[1]),
    )
    return linking, by_meaning[2]


def decided(rehearsal: Rehearsal, linking: Links) -> Decided:
    scorers = scoring.scorers(linking.developments, linking.stories)
    return closes.decide(rehearsal, SETTINGS, scorers, graders.provisional_types())


def with_graders(noted: Sequence[graders.Tables], linking: Links) -> Weights:
    types, grades = [each.types for each in noted], [each.grades for each in noted]
    return Weights(
        same_development=linking.developments,
        same_development_among_few=linking.developments_among_few,
        same_story=linking.stories,
        types={each: graders.fit(types, each, penalty=0.2, epochs=25) for each in MARKED_TYPES},
        clarity=graders.fit([each.clarity for each in noted], "clarity", penalty=0.5, epochs=8),
        notable=graders.fit(grades, "notable", penalty=0.1, epochs=10),
        major=graders.fit(grades, "major", penalty=0.1, epochs=10),
    )


def main(corpora: Path, labels: Path, folder: Path) -> None:
    syllabus, workshop = Syllabus.read(corpora, labels), Workshop(folder)
    made = ItemModels(syllabus, workshop)
    # Matching consults this model, so it is shipped before anything is rehearsed.
    of_turns = turns.train(syllabus.weeks, turns.contrasts(labels / "turns"))
    turns.save(of_turns, learned.FOLDER / TURNS_FILE)
    rehearsed = workshop.once("rehearsals", partial(rehearsals, syllabus, made, workshop))
    linking, examples = link_weights(rehearsed, syllabus, made, workshop)
    decide = partial(decided, linking=linking)
    with_events = [each for each in rehearsed if each.lesson.events]
    ledgers = workshop.once("ledgers", partial(parallel.each, decide, with_events))
    noted = workshop.once("tables", partial(parallel.each, graders.gather, ledgers))
    weights = with_graders(noted, linking)
    made.ship()
    reads.main(corpora, labels, folder)
    (learned.FOLDER / weight_files.FILE).write_text(weights.model_dump_json() + "\n")
    _print_briefs(ledgers, noted, linking)
    _print_grouping(
        [each for each in rehearsed if not each.lesson.events], examples, linking.developments
    )


def _print_briefs(
    ledgers: Sequence[Decided], noted: Sequence[graders.Tables], linking: Links
) -> None:
    """Each real week is scored with graders, as well as appraisers, that have not learnt from it."""
    of_lessons = [each.rehearsal.lesson for each in ledgers]
    weeks = [at for at, each in enumerate(of_lessons) if each.is_real_week]
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for fold in range(_FOLDS_OF_WEEKS):
        unseen = weeks[fold::_FOLDS_OF_WEEKS]
        names = {of_lessons[at].name for at in unseen}
        seen = [
            t for t, lesson in zip(noted, of_lessons, strict=True) if lesson.origin not in names
        ]
        refitted = with_graders(seen, linking)
        scores = parallel.each(
            partial(closes.score, weights=refitted), [ledgers[at] for at in unseen]
        )
        for at, score in zip(unseen, scores, strict=True):
            tallies[of_lessons[at].name.partition("-")[0]] += score.tally
    rows = ([name, *brief_scores.figures(tally).values()] for name, tally in tallies.items())
    print(tables.table(["Weeks", *brief_scores.figures({})], rows))


def _print_grouping(
    corpora: Sequence[Rehearsal], examples: links.Gathered, developments: LinkWeights
) -> None:
    by_fold = [links.fit_stories(examples, meaning=True, without_fold=f) for f in range(FOLDS)]
    validate = partial(
        links.cross_validate, settings=SETTINGS, developments=developments, by_fold=by_fold
    )
    results = zip(corpora, parallel.each(validate, corpora), strict=True)
    rows = ([each.lesson.name, *figures] for each, figures in results)
    print(tables.table(["Corpus", "Precision", "Recall", "F1"], rows))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
