"""How well a grouping agrees with labels."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from statistics import fmean

from signalforge_lab.corpus import Corpus
from signalforge_lab.training.lessons import Lesson


@dataclass(frozen=True)
class ItemScore:
    precision: float
    recall: float


def by_item(corpus: Corpus | Lesson, found: Mapping[str, str | None]) -> dict[str, ItemScore]:
    """B-cubed, for each labelled item. An unlabelled item in a story lowers its precision."""
    keys: dict[str, tuple[Hashable, Hashable]] = {}
    for item, date in corpus.dates.items():
        day = date if corpus.within_day else None
        keys[item] = ((day, found.get(item) or ("alone", item)), (day, corpus.stories.get(item)))
    found_sizes = Counter(ours for ours, _ in keys.values())
    true_sizes = Counter(true for _, true in keys.values())
    overlaps = Counter(keys.values())
    return {
        item: ItemScore(overlaps[key] / found_sizes[key[0]], overlaps[key] / true_sizes[key[1]])
        for item, key in keys.items()
        if item in corpus.stories
    }


def b_cubed(scores: Mapping[str, ItemScore]) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    precision = fmean(score.precision for score in scores.values())
    recall = fmean(score.recall for score in scores.values())
    return precision, recall, 2 * precision * recall / (precision + recall)


def shares_of_f1(scores: Mapping[str, ItemScore]) -> dict[str, float]:
    """A value for each item whose mean is the F1, so that items can be resampled.

    F1 is no mean itself, but it equals its own tangent plane in precision and recall.
    """
    precision, recall, _ = b_cubed(scores)
    by_precision, by_recall = (
        2 * (other / (precision + recall)) ** 2 for other in (recall, precision)
    )
    return {item: by_precision * s.precision + by_recall * s.recall for item, s in scores.items()}
