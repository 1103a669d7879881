"""Learns what technical readers find worth reading, from the links that newsletters picked.

    python -m signalforge_lab.training.reads CORPORA LABELS WORKSHOP

A week has only a few dozen picks. So a first model learns from thousands of rated headlines, and
the picks then weigh it against an item's form. Both are linear, and ship as one.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from signalforge_curator import learned
from signalforge_curator.learned.network import Matrix
from signalforge_curator.learned.weights import EmbedderName
from signalforge_curator.matching.index import Index
from signalforge_curator.selecting import good_reads
from signalforge_curator.selecting.good_reads import ReadWeights
from signalforge_curator.understanding import appraisers, passages, profiles
from signalforge_curator.understanding.embedders import Embedder
from signalforge_curator.understanding.models import Models, shipped_bridge
from signalforge_curator.understanding.profiles import Profile
from signalforge_lab.benchmarks.taste import picks
from signalforge_lab.corpus import Corpus
from signalforge_lab.training.syllabus import HELD_OUT
from signalforge_lab.training.workshop import Workshop
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.domain.items import Item

_WORTH_OF_RATINGS = np.array([0, 0.6, 2, 4])
_PENALTY_ON_RATINGS = 1.5


def fit_ratings(
    items: Sequence[Item], profiles: Sequence[Profile], ratings: Sequence[Sequence[int]]
) -> Matrix:
    """A column for each newsletter: the direction of the content in which its ratings rise."""
    worth = _WORTH_OF_RATINGS[np.array(ratings)]
    model = Ridge(_PENALTY_ON_RATINGS).fit(good_reads.content(items, profiles), worth)
    return np.asarray(model.coef_.T)


def fit(
    inputs: Matrix, picked: Sequence[bool], directions: Matrix, embedder: EmbedderName
) -> ReadWeights:
    """A row of `inputs` has an item's place along the directions, and then its form."""
    found = LogisticRegression(max_iter=500).fit(inputs, picked).coef_[0]
    of_directions, by_form = np.split(found, [directions.shape[1]])
    return ReadWeights(embedder, directions @ of_directions, by_form, inputs.mean(axis=0) @ found)


def save(weights: ReadWeights, file: Path) -> None:
    np.savez_compressed(
        file,
        embedder=weights.embedder.model_dump_json(),
        by_content=weights.by_content.astype(np.float16),
        by_form=weights.by_form,
        usual=weights.usual,
    )


def main(corpora: Path, labels: Path, folder: Path) -> None:
    embedder, workshop = Embedder(CuratorSettings().embedding_model), Workshop(folder)
    models = Models(appraisers.shipped(), shipped_bridge(), embedder)

    def profiled(items: Sequence[Item]) -> list[Profile]:
        tuned = models.appraisers.tuned
        embeddings = workshop.run(embedder.name, embedder.embed, [*map(passages.to_embed, items)])
        logits = workshop.run(tuned.name, tuned.logits, [*map(passages.to_appraise, items)])
        return [*map(models.completed, map(profiles.of, items), embeddings, logits)]

    weeks = [file for file in sorted(corpora.glob("weeks/**/*.jsonl")) if file.stem not in HELD_OUT]
    rated, ratings = zip(*(each for week in weeks for each in _rated(week, labels)), strict=True)
    directions = fit_ratings(rated, profiled(rated), ratings)

    inputs: list[Matrix] = []
    picked: list[bool] = []
    for week in (each for each in weeks if each.with_suffix(".picks.json").exists()):
        items = _items(week)
        own = profiled(items)
        along = np.asarray(good_reads.content(items, own) @ directions)
        inputs.append(np.hstack([along, good_reads.form(items, own, Index(own))]))
        chosen = {item_id for ids in picks(week.parent, week.stem).values() for item_id in ids}
        picked += [item.id in chosen for item in items]
    made = fit(np.vstack(inputs), picked, directions, embedder.identity)
    save(made, learned.FOLDER / good_reads.FILE)


def _items(week: Path) -> list[Item]:
    return [item for edition in Corpus.read(week).editions() for item in edition]


def _rated(week: Path, labels: Path) -> Iterator[tuple[Item, tuple[int, int]]]:
    if not (file := labels / "weeks" / f"{week.stem}.reads.txt").exists():
        return
    items = {item.id: item for item in _items(week)}
    for line in file.read_text("utf-8").splitlines():
        for_programmers, for_all, *item_ids = line.split()
        yield from ((items[each], (int(for_programmers), int(for_all))) for each in item_ids)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
