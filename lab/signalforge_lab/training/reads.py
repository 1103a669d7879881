"""Learns what technical readers find worth reading, from the links that newsletters picked.

python -m signalforge_lab.training.reads CORPORA WORKSHOP
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from signalforge_curator import learned
from signalforge_curator.learned import weights
from signalforge_curator.learned.network import Matrix
from signalforge_curator.learned.weights import EmbedderName, ReadWeights
from signalforge_curator.matching.index import Index
from signalforge_curator.selecting import taste
from signalforge_curator.understanding import passages, profiles
from signalforge_curator.understanding.embedders import Embedder
from signalforge_lab.benchmarks.taste import picks
from signalforge_lab.corpus import Corpus
from signalforge_lab.training.syllabus import HELD_OUT
from signalforge_lab.training.workshop import Workshop
from signalforge_shared.config.curator import CuratorSettings

_LOOSENESS = 1.0  # the inverse of the penalty on large weights


def features(index: Index, embeddings: Matrix) -> Matrix:
    return np.column_stack([embeddings, taste.rarity_of_publishers(index, index.profiles)])


def fit(inputs: Matrix, picked: Sequence[bool], embedder: EmbedderName) -> ReadWeights:
    model = LogisticRegression(C=_LOOSENESS, max_iter=500).fit(inputs, picked)
    *meaning, rarity = model.coef_[0].round(4).tolist()
    usual = float(inputs.mean(axis=0) @ model.coef_[0])
    return ReadWeights(embedder=embedder, meaning=meaning, rarity=rarity, usual=round(usual, 4))


def main(corpora: Path, folder: Path) -> None:
    embedder, workshop = Embedder(CuratorSettings().embedding_model), Workshop(folder)
    inputs, picked = [], []
    for file in sorted((corpora / "weeks").glob("*.picks.json")):
        week = file.with_name(file.name.replace(".picks.json", ".jsonl"))
        if week.stem in HELD_OUT:
            continue
        items = [item for edition in Corpus.read(week).editions() for item in edition]
        embedded = workshop.run(embedder.name, embedder.embed, [*map(passages.to_embed, items)])
        inputs.append(features(Index([*map(profiles.of, items)]), np.array(embedded)))
        chosen = {item_id for own in picks(week.parent, week.stem).values() for item_id in own}
        picked += [item.id in chosen for item in items]
    made = fit(np.vstack(inputs), picked, embedder.identity)
    (learned.FOLDER / weights.READS_FILE).write_text(made.model_dump_json() + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
