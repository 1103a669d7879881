"""Trains the model of turns: a logistic regression on a headline's words."""

import datetime
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from signalforge_curator.understanding import profiles, turns
from signalforge_curator.understanding.appraisers import TERM_SLOTS
from signalforge_curator.understanding.turns import TurnModel
from signalforge_lab.training.lessons import Lesson
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.untrusted import Untrusted

_FREEDOM = 1.5
# In real weeks a turn's type also depends on what came before, which its words do not show. They
# mostly teach the model which words are no turn.
_SAY_OF_A_REAL_EVENT = 0.3
_SOME_DAY = datetime.datetime(2031, 3, 1, tzinfo=datetime.UTC)


def contrasts(folder: Path) -> list[tuple[Item, ChangeType]]:
    """Invented headlines, several on each affair, that differ only in the step that they tell."""
    lines = [
        line
        for file in sorted(folder.glob("*.txt"))
        for line in file.read_text("utf-8").splitlines()
    ]
    blank = Item(
        id="", url="", publisher="", title=Untrusted(), published=_SOME_DAY, seen_at=_SOME_DAY
    )
    return [
        (Item(**dict(blank) | {"title": Untrusted(title)}), ChangeType(change_type))
        for change_type, title in (line.split(maxsplit=1) for line in lines if line.strip())
    ]


def train(weeks: Sequence[Lesson], written: Sequence[tuple[Item, ChangeType]]) -> TurnModel:
    """A rumour's wording says nothing on turns, and its subject is that of many, so none is used."""
    examples = [(item, change_type, 1.0) for item, change_type in written]
    for week in weeks:
        examples += [
            (week.items[item_id], event.change_type, _SAY_OF_A_REAL_EVENT / len(event.reports))
            for item_id, event in week.reported.items()
            if item_id in week.items
        ]
    examples = [each for each in examples if each[1] != ChangeType.RUMOR]
    items, types, weights = zip(*examples, strict=True)
    slots = [turns.slots_of(profiles.of(item)) for item in items]
    starts = np.cumsum([0, *map(len, slots)])
    present = sparse.csr_matrix(
        (np.ones(starts[-1]), np.concatenate(slots), starts), shape=(len(slots), TERM_SLOTS)
    )
    # Most weights stay at zero, so that the few words of a turn count and its subject does not.
    fitted = [
        LogisticRegression(C=_FREEDOM, l1_ratio=1, solver="liblinear", random_state=0).fit(
            present, [each == turn for each in types], np.array(weights)
        )
        for turn in turns.TURNS
    ]
    return TurnModel(
        np.vstack([each.coef_ for each in fitted]).T.astype(np.float32),
        np.hstack([each.intercept_ for each in fitted]).astype(np.float32),
    )


def save(model: TurnModel, file: Path) -> None:
    np.savez_compressed(file, by_term=model.by_term.astype(np.float16), bias=model.bias)
