"""Learns what technical readers find worth reading, from the links that newsletters picked.

    python -m signalforge_lab.training.reads CORPORA LABELS WORKSHOP

A week has only a few dozen picks. So a first model learns from thousands of rated headlines, and
the picks then weigh and correct it. Both are linear, and ship as one.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from signalforge_curator import learned
from signalforge_curator.learned import weights
from signalforge_curator.learned.network import Matrix
from signalforge_curator.learned.weights import EmbedderName, ReadWeights
from signalforge_curator.matching.index import Index
from signalforge_curator.selecting import reads
from signalforge_curator.understanding import passages, profiles
from signalforge_curator.understanding.embedders import Embedder
from signalforge_lab.benchmarks.taste import picks
from signalforge_lab.corpus import Corpus
from signalforge_lab.training.syllabus import HELD_OUT
from signalforge_lab.training.workshop import Workshop
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.domain.items import Item

_WORTH_OF_RATINGS = np.array([0, 0.6, 2, 4])
_PENALTY_ON_RATINGS = 1.5


def fit_ratings(embeddings: Matrix, ratings: Sequence[Sequence[int]]) -> Matrix:
    """A column for each newsletter: the direction of the embeddings in which its ratings rise."""
    model = Ridge(_PENALTY_ON_RATINGS).fit(embeddings, _WORTH_OF_RATINGS[np.array(ratings)])
    return np.asarray(model.coef_.T)


def fit(
    embeddings: Matrix,
    singled_out: Matrix,
    picked: Sequence[bool],
    directions: Matrix,
    embedder: EmbedderName,
) -> ReadWeights:
    inputs = np.column_stack([singled_out, embeddings @ directions, embeddings])
    found = LogisticRegression(max_iter=500).fit(inputs, picked).coef_[0]
    (of_singling,), of_directions, correction = np.split(found, [1, 1 + directions.shape[1]])
    return ReadWeights(
        embedder=embedder,
        meaning=(directions @ of_directions + correction).round(4).tolist(),
        singled_out=round(of_singling, 4),
        usual=round(inputs.mean(axis=0) @ found, 4),
    )


def main(corpora: Path, labels: Path, folder: Path) -> None:
    embedder, workshop = Embedder(CuratorSettings().embedding_model), Workshop(folder)

    def embedded(items: Sequence[Item]) -> Matrix:
        texts = [*map(passages.to_embed, items)]
        return np.array(workshop.run(embedder.name, embedder.embed, texts))

    weeks = [file for file in sorted(corpora.glob("weeks/**/*.jsonl")) if file.stem not in HELD_OUT]
    rated, ratings = zip(*(each for week in weeks for each in _rated(week, labels)), strict=True)
    directions = fit_ratings(embedded(rated), ratings)

    items: list[Item] = []
    singled_out: list[float] = []
    picked: list[bool] = []
    for week in (each for each in weeks if each.with_suffix(".picks.json").exists()):
        own = _items(week)
        chosen = {item_id for ids in picks(week.parent, week.stem).values() for item_id in ids}
        index = Index([*map(profiles.of, own)])
        items += own
        singled_out += reads.singled_out(own, index.profiles, index).tolist()
        picked += [item.id in chosen for item in own]
    made = fit(embedded(items), np.array(singled_out), picked, directions, embedder.identity)
    (learned.FOLDER / weights.READS_FILE).write_text(made.model_dump_json() + "\n")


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
