"""Trains the local judge to tell a development from a repeat, or cross-validates that by story.

python -m signalforge_lab.training.changes CORPORA_FOLDER [--output FILE]
"""

import argparse
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from signalforge_curator.local import novelty, reading
from signalforge_curator.local.changes import Developments, Logistic
from signalforge_curator.local.novelty import Held, Novelty
from signalforge_curator.local.reading import Read
from signalforge_curator.search.embedder import Embedder
from signalforge_lab import evaluation, tables
from signalforge_lab.training import cases
from signalforge_lab.training.cases import Case, Story
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.domain.ledger import ChangeType

OWN = "model-labelled"

_FOLDS = 7
_REPEAT = ChangeType.NO_MATERIAL_CHANGE
# The weight, in cases, of each set's repeats and of its developments.
_SAY = {OWN: 150, "same-day": 80, "look-alikes": 40, "headlines": 30, "follow-ups": 75}
# An encyclopaedia's entries differ from headlines in these, which says nothing of what is new.
_OF_STYLE = ("length", "colour")


@dataclass(frozen=True)
class Example:
    origin: str
    fold: int
    weighed: Novelty
    develops: bool


def load(corpora: Path, embedder: Embedder) -> dict[str, list[Story]]:
    sets = {OWN: list(cases.labelled(corpora, embedder))}
    for name in ("same-day", "look-alikes", "headlines"):
        sets[name] = list(cases.repeated(corpora / f"{name}.jsonl", embedder))
    return sets | {"follow-ups": list(cases.followed_up(corpora / "follow-ups.jsonl", embedder))}


def read(story: Story, model: Developments) -> Iterator[tuple[Case, Read]]:
    """Each case with what the judge makes of it, a day at a time as in a replay."""
    held = Held()
    for _, of_one_day in itertools.groupby(story, key=lambda case: case.profile.day):
        day = list(of_one_day)
        items, profiles = [case.item for case in day], [case.profile for case in day]
        yield from zip(day, reading.read(items, profiles, held, day[0].index, model), strict=True)


def gather(sets: Mapping[str, Sequence[Story]]) -> list[Example]:
    # Features depend a little on earlier findings. These come from a model that takes all for news.
    yes = Logistic(with_meaning={"bias": 1}, words_only={"bias": 1})
    return [
        Example(origin, place % _FOLDS, each.weighed, case.label != _REPEAT)
        for origin, stories in sets.items()
        for place, story in enumerate(stories)
        for case, each in read(story, Developments(young=yes, established=yes))
        if each.weighed
    ]


def fit(examples: Sequence[Example]) -> Developments:
    """The public sets are of small stories, and teach only the model for those."""
    own = [each for each in examples if each.origin == OWN]
    young = [each for each in examples if each.origin == OWN or each.weighed.in_young_story]
    return Developments(young=_logistic(young, _OF_STYLE), established=_logistic(own, ()))


def _logistic(examples: Sequence[Example], unused: Sequence[str]) -> Logistic:
    embedded = [each for each in examples if novelty.MEANING in each.weighed.features]
    return Logistic(
        with_meaning=_weights(embedded, unused),
        words_only=_weights(examples, (*unused, novelty.MEANING)),
    )


def _weights(examples: Sequence[Example], unused: Sequence[str]) -> dict[str, float]:
    from sklearn.linear_model import LogisticRegression

    names = [name for name in examples[0].weighed.features if name not in unused]
    rows = np.array([[each.weighed.features[name] for name in names] for each in examples])
    counts = Counter((each.origin, each.develops) for each in examples)
    says = [_SAY[each.origin] / counts[each.origin, each.develops] for each in examples]
    spread = rows.std(axis=0) + 1e-3
    model = LogisticRegression(C=0.3, max_iter=1000)
    model.fit(rows / spread, [each.develops for each in examples], says)
    found = dict(zip(names, model.coef_[0] / spread, strict=True)) | {"bias": model.intercept_[0]}
    return {name: round(float(weight), 4) for name, weight in found.items()}


def cross_validate(sets: Mapping[str, Sequence[Story]]) -> Iterator[str]:
    """Each story is judged by a model that was fitted to the other folds."""
    examples = gather(sets)
    models = [fit([each for each in examples if each.fold != fold]) for fold in range(_FOLDS)]
    for origin, stories in sets.items():
        judged = [list(read(story, models[at % _FOLDS])) for at, story in enumerate(stories)]
        labels = {case.item.id: case.label for story in judged for case, _ in story}
        found = {case.item.id: each.finding.change_type for story in judged for case, each in story}
        joining = [case.item.id for story in judged for case, each in story if each.weighed]
        if origin == OWN:
            rates = evaluation.change_rates({item: labels[item] for item in joining}, found)
            yield (
                f"{len(labels)} {OWN} cases in {len(stories)} stories. Repeats held back: "
                f"{rates[0]:.1%}. Developments found: {rates[1]:.1%}.\n"
            )
            yield tables.confusion(evaluation.confusion(labels, found)) + "\n"
            continue
        right = np.mean([(labels[item] == _REPEAT) == (found[item] == _REPEAT) for item in joining])
        quiet = np.mean([_is_quiet_later(story) for story in judged])
        yield (
            f"{origin}: {right:.1%} of {len(joining)} items right; "
            f"{quiet:.1%} of {len(stories)} stories without a change after their first day"
        )


def _is_quiet_later(story: Sequence[tuple[Case, Read]]) -> bool:
    began = story[0][0].profile.day
    return all(each.finding.change_type == _REPEAT for c, each in story if c.profile.day > began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path)
    arguments = parser.parse_args()
    sets = load(arguments.corpora, Embedder(CuratorSettings().embedding_model))
    if arguments.output:
        arguments.output.write_text(fit(gather(sets)).model_dump_json(indent=1) + "\n")
    else:
        print(*cross_validate(sets), sep="\n")


if __name__ == "__main__":
    main()
