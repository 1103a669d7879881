"""Trains the local judge to tell a development from a repeat, or cross-validates that by story.

    python -m signalforge_lab.training.changes CORPORA_FOLDER [--output FILE]

A case is an item with the earlier labelled items of its story. They are in lab/labels/changes.json.
"""

import argparse
import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from signalforge_curator.local import novelty, reading
from signalforge_curator.local.changes import Developments
from signalforge_curator.local.novelty import Held
from signalforge_curator.local.reading import Read
from signalforge_curator.search import profiles
from signalforge_curator.search.embedder import Embedder
from signalforge_curator.search.index import Index
from signalforge_curator.search.profiles import Profile
from signalforge_lab import evaluation, tables
from signalforge_lab.corpus import Corpus
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType

LABELS = Path("lab/labels/changes.json")


@dataclass(frozen=True)
class Case:
    item: Item
    profile: Profile
    index: Index
    """Of what had arrived by the item's day."""
    label: ChangeType


def load(corpora: Path, embedder: Embedder | None) -> list[list[Case]]:
    stories = []
    for name, labelled in json.loads(LABELS.read_text()).items():
        known: list[Profile] = []
        found: dict[str, tuple[Item, Index]] = {}
        for edition in Corpus.read(corpora / f"{name}.jsonl").editions():
            known += [profiles.of(item, None) for item in edition]
            index = Index(list(known))
            found |= {item.id: (item, index) for item in edition}
        for story in labelled:
            items = [found[item_id][0] for item_id in story]
            readable = embedder and all(map(profiles.is_latin, items))
            vectors = (
                embedder.embed([*map(profiles.passage, items)])
                if embedder and readable
                else [None] * len(items)
            )
            stories.append(
                [
                    Case(
                        item,
                        profiles.of(item, vector),
                        found[item.id][1],
                        ChangeType(story[item.id]),
                    )
                    for item, vector in zip(items, vectors, strict=True)
                ]
            )
    return stories


def read(story: Sequence[Case], model: Developments) -> Iterator[tuple[Case, Read]]:
    """Each case with what the judge makes of it, a day at a time as in a replay."""
    held = Held()
    for _, of_one_day in itertools.groupby(story, key=lambda case: case.profile.day):
        cases = list(of_one_day)
        items, profiles = [case.item for case in cases], [case.profile for case in cases]
        yield from zip(
            cases, reading.read(items, profiles, held, cases[0].index, model), strict=True
        )


def fit(stories: Sequence[Sequence[Case]]) -> Developments:
    from sklearn.linear_model import LogisticRegression

    # Features depend a little on earlier findings. These come from a model that takes all for news.
    credulous = Developments(with_meaning={"bias": 1}, words_only={"bias": 1})
    readings = (pair for story in stories for pair in read(story, credulous))
    examples = [(each.weighed.features, case.label) for case, each in readings if each.weighed]
    truth = np.array([label != ChangeType.NO_MATERIAL_CHANGE for _, label in examples])

    def weights(*, meaning: bool) -> dict[str, float]:
        names = [name for name in examples[0][0] if meaning or name != novelty.MEANING]
        kept = [not meaning or novelty.MEANING in features for features, _ in examples]
        rows = [
            [features[name] for name in names]
            for (features, _), k in zip(examples, kept, strict=True)
            if k
        ]
        spread = np.std(rows, axis=0) + 1e-3
        model = LogisticRegression(C=0.3, class_weight="balanced", max_iter=1000)
        model.fit(rows / spread, truth[kept])
        found = dict(zip(names, model.coef_[0] / spread, strict=True)) | {
            "bias": model.intercept_[0]
        }
        return {name: round(float(weight), 4) for name, weight in found.items()}

    return Developments(with_meaning=weights(meaning=True), words_only=weights(meaning=False))


def cross_validate(stories: Sequence[Sequence[Case]]) -> str:
    """Each story is judged by a model that was fitted to all the others."""
    labels, found, joining = {}, {}, set()
    for story in stories:
        model = fit([other for other in stories if other is not story])
        for case, each in read(story, model):
            labels[case.item.id], found[case.item.id] = case.label, each.finding.change_type
            joining |= {case.item.id} if each.weighed else set()
    repeats, developments = evaluation.change_rates({item: labels[item] for item in joining}, found)
    return (
        f"{len(labels)} cases in {len(stories)} stories. Repeats held back: {repeats:.1%}. "
        f"Developments found: {developments:.1%}.\n\n{tables.confusion(evaluation.confusion(labels, found))}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path)
    arguments = parser.parse_args()
    stories = load(arguments.corpora, Embedder(CuratorSettings().embedding_model))
    if arguments.output:
        arguments.output.write_text(fit(stories).model_dump_json(indent=1) + "\n")
    else:
        print(cross_validate(stories))


if __name__ == "__main__":
    main()
