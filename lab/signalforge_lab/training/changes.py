"""Trains the local judge to tell a development from a repeat, or cross-validates that by story.

    python -m signalforge_lab.training.changes CORPORA_FOLDER [--output FILE]

A case is an item with the earlier labelled items of its story. They are in lab/labels/changes.json.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from signalforge_curator.local import changes, novelty
from signalforge_curator.local.changes import Developments
from signalforge_curator.local.novelty import Held, Novelty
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
        found = {}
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


def read(
    story: Sequence[Case], model: Developments | None
) -> Iterator[tuple[Case, Novelty | None, ChangeType]]:
    """Each case with what the judge makes of it. With no model, the labels are its findings."""
    held = Held()
    for place, case in enumerate(story):
        later = [
            each.profile
            for each in story[place + 1 :]
            if each.profile.day == case.profile.day and each.item.publisher != case.item.publisher
        ]
        weighed = (
            novelty.weigh(case.item, case.profile, held, case.index, later)
            if held.profiles
            else None
        )
        if not model:
            found = case.label
        elif weighed:
            found = changes.assess(case.item, weighed, held, model)[0].change_type
        else:
            found = changes.opening(case.item).change_type
        yield case, weighed, found
        held.add(case.profile)
        if found != ChangeType.NO_MATERIAL_CHANGE:
            held.changes.append((found, weighed.statement if weighed else case.item.title.raw))


def fit(stories: Sequence[Sequence[Case]]) -> Developments:
    from sklearn.linear_model import LogisticRegression

    examples = [(w.features, c.label) for story in stories for c, w, _ in read(story, None) if w]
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
        for case, weighed, change in read(story, model):
            labels[case.item.id], found[case.item.id] = case.label, change
            joining |= {case.item.id} if weighed else set()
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
