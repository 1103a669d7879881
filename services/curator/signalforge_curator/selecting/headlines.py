"""Chooses the report whose headline tells a development most clearly. Nothing else chooses one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from signalforge_curator.learned.network import Features, Network, columns, log_odds
from signalforge_curator.matching.known import Known
from signalforge_curator.selecting.developments import Development
from signalforge_curator.understanding import passages
from signalforge_curator.understanding.appraisal import Kind
from signalforge_shared.config.settings import Language
from signalforge_shared.domain.items import Item
from signalforge_shared.text import sentences, words

_MOST_WEIGHED = 60  # of a development's reports, the earliest
_LONGEST = 160  # characters; a longer title is a paragraph
_HAN_TO_LETTERS = 3


def clearest(development: Development, known: Known, clarity: Network, language: Language) -> Item:
    """A model opens a development with the item that it thinks tells it best, and that stands."""
    entry = development.entry
    if entry and (not development.judged_locally or development.reports[0].series):
        return next(item for item in development.reports if item.id == entry.item_id)
    reports = [item for item in development.reports if item.id in known.row_of][:_MOST_WEIGHED]
    if len(reports) < 2:
        return (reports or development.reports)[0]
    chances = clarity.probability(features(reports, known)).round(4).tolist()

    def fitness(at: int) -> tuple[bool, ...]:
        item = reports[at]
        headline = passages.headline(item)
        is_whole = len(headline) <= _LONGEST and not headline.endswith(("…", "..."))
        readable = (
            known.profile(item.id).english if language == "en" else words.is_chinese(headline)
        )
        return readable, is_whole, not item.aggregator

    return reports[max(range(len(reports)), key=lambda at: (fitness(at), chances[at]))]


def features(reports: Sequence[Item], known: Known) -> Features:
    """A row for each of two or more reports of one development."""
    index, rows = known.index, [known.row_of[item.id] for item in reports]
    alike = index.likeness_between(rows, rows)
    centrality = (alike.sum(axis=1) - alike.diagonal()) / (len(rows) - 1)
    said = Counter(
        term for row in rows for term in index.profiles[row].of_channel("words").tolist()
    )
    found = columns([_of_wording(item, known, said, len(rows)) for item in reports])
    found["centrality"] = centrality.astype(np.float64)
    for name in (Kind.REPORT, Kind.COMMENT, "event", "notable"):
        found[str(name)] = log_odds(index.appraised(name)[rows])
    return found | {f"{name}_over_others": each - each.mean() for name, each in found.items()}


def _of_wording(item: Item, known: Known, said: Counter[int], reports: int) -> dict[str, float]:
    headline = passages.headline(item)
    terms = known.profile(item.id).of_channel("title").tolist()
    support = [(said[term] - 1) / (reports - 1) for term in terms] or [0.0]
    letters = len(headline) * (_HAN_TO_LETTERS if words.is_chinese(headline) else 1)
    return {
        "agreed_share": float(np.mean(support)),
        "agreed_terms": float(np.log1p(sum(support))),
        "length": float(np.log1p(letters)),
        "question": any(mark in headline for mark in "?？"),
        "parts": len(sentences.split(headline)) > 1 or any(mark in headline for mark in ":—：！"),
    }
