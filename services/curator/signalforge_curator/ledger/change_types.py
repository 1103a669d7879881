"""The type of a new development, from its reports' wording and from its story so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from signalforge_curator.learned.network import Features, Network, columns, log_odds
from signalforge_curator.understanding import turns
from signalforge_curator.understanding.appraisal import TYPE_COLUMNS, TYPES
from signalforge_curator.understanding.profiles import Profile
from signalforge_shared.domain.ledger import ChangeType, is_unsettled

MARKED_TYPES = (ChangeType.RUMOR, *turns.TURNS)

_SURE_ENOUGH = 0.55  # a wrong "Reversal" costs more trust than a plain "Update" does
_SURE_OF_AN_ANSWER = 0.35  # less will do, since a rumour awaits one
_REPORTS_COMPARED = 20  # of the story's, the latest


@dataclass(frozen=True)
class StorySoFar:
    types: Sequence[ChangeType]
    """Of its developments, oldest first."""
    reports: Sequence[Profile]


def choose(
    reports: Sequence[Profile], story: StorySoFar, networks: Mapping[ChangeType, Network]
) -> ChangeType:
    """Only a story that has begun can turn, so its first development is NEW or RUMOR."""
    if is_unsettled(story.types) and (answer := _answer_to_a_rumour(reports)):
        return answer
    evidence = features(reports, story)
    possible = MARKED_TYPES if story.types else (ChangeType.RUMOR,)
    chance, best = max((networks[each].probability(evidence)[0], each) for each in possible)
    if chance >= _SURE_ENOUGH:
        return best
    return ChangeType.UPDATE if story.types else ChangeType.NEW


def features(reports: Sequence[Profile], story: StorySoFar) -> Features:
    """One row. A turn's words mean the more, the more the rest of the headline is the story's."""
    earlier = story.reports[-_REPORTS_COMPARED:]
    found = {
        "reports": float(np.log(len(reports))),
        "continues": bool(story.types),
        "developments": float(np.log1p(len(story.types))),
        "unsettled": is_unsettled(story.types),
        "after_rumour": ChangeType.RUMOR in story.types[-1:],
        "same_wording": _share_held(reports, earlier),
    }
    appraised = np.array([each.appraisal[TYPE_COLUMNS] for each in reports])
    worded = turns.shipped().chances(reports)
    worded_before = turns.shipped().chances(earlier) if earlier else np.zeros_like(worded)
    for name, types, chances in (
        ("mean", TYPES, appraised.mean(axis=0)),
        ("highest", TYPES, appraised.max(axis=0)),
        ("worded", turns.TURNS, worded.mean(axis=0)),
        ("most_worded", turns.TURNS, worded.max(axis=0)),
        ("worded_before", turns.TURNS, worded_before.mean(axis=0)),
    ):
        found |= {f"{name}_{t}": x for t, x in zip(types, log_odds(chances).tolist(), strict=True)}
    return columns([found])


def _answer_to_a_rumour(reports: Sequence[Profile]) -> ChangeType | None:
    """A denial restates the rumour that it denies, and so reads much like one more of it."""
    worded = dict(zip(turns.TURNS, turns.shipped().chances(reports).mean(axis=0), strict=True))
    answer = max((ChangeType.REVERSAL, ChangeType.CONFIRMATION), key=worded.__getitem__)
    return answer if worded[answer] >= _SURE_OF_AN_ANSWER else None


def _share_held(reports: Sequence[Profile], earlier: Sequence[Profile]) -> float:
    """How much of their headlines the story's earlier headlines have."""
    held = {term for each in earlier for term in each.of_channel("title").tolist()}
    terms = [term for each in reports for term in each.of_channel("title").tolist()]
    return sum(term in held for term in terms) / max(len(terms), 1)
