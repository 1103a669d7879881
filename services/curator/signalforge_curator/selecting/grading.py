"""How much each untold development matters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from signalforge_curator.learned.weights import Weights
from signalforge_curator.matching.known import Known
from signalforge_curator.selecting import headlines, signals
from signalforge_curator.selecting.developments import Development
from signalforge_curator.understanding import appraisal
from signalforge_curator.understanding.appraisal import Kind
from signalforge_curator.understanding.encoder import Vector
from signalforge_shared.config.settings import Language
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import LedgerEntry

_NOTABLE = 0.35
_MAJOR = 0.4
_SAME_NEWS = 0.72
_MAJOR_IMPORTANCE = 0.75  # by the policy that a model follows


@dataclass(frozen=True, eq=False)
class Graded:
    development: Development
    entry: LedgerEntry
    headline: Item
    """Its clearest report."""
    kind: Kind
    consequence: float
    """The chance that it is worth a line."""
    major: float
    """The chance that it would lead the brief."""
    meaning: Vector | None = None
    """The embedding of its headline's item, where the local judge placed it and may have erred."""

    def retells(self, other: "Graded") -> bool:
        """Whether the two are so alike that telling both would read as one thing said twice."""
        if self.meaning is None or other.meaning is None:
            return False
        return float(self.meaning @ other.meaning) > _SAME_NEWS

    @property
    def grade(self) -> int:
        """3 would lead the brief, 2 is worth a line, 1 is minor news, and 0 is no event."""
        if self.consequence >= _NOTABLE:
            return 3 if self.major >= _MAJOR else 2
        return int(self.kind in appraisal.NEWS)


def grade(
    untold: Sequence[Development], known: Known, weights: Weights, language: Language
) -> list[Graded]:
    """The local judge's are graded by its networks. A model has said how much its own matter, and a
    tracked number matters whenever it moves by as much as the user asked."""
    learned = [each for each in untold if _is_learned(each, known)]
    chances: dict[Development, tuple[float, float]] = {}
    if learned:
        features = signals.of(learned, known)
        notable, major = (n.probability(features) for n in (weights.notable, weights.major))
        both = zip(notable.tolist(), np.minimum(major, notable).tolist(), strict=True)
        chances = dict(zip(learned, both, strict=True))
    graded = []
    for each in untold:
        assert each.entry
        stated = (each.entry.importance, float(each.entry.importance >= _MAJOR_IMPORTANCE))
        headline = headlines.clearest(each, known, weights.clarity, language)
        is_embedded = each in chances and headline.id in known.row_of
        graded.append(
            Graded(
                each,
                each.entry,
                headline,
                _kind(each, known) if each in chances else Kind.REPORT,
                *chances.get(each, stated),
                meaning=known.profile(headline.id).embedding if is_embedded else None,
            )
        )
    return graded


def _is_learned(development: Development, known: Known) -> bool:
    is_reading = development.reports[0].series
    return (
        development.judged_locally and not is_reading and bool(signals.rows_of(development, known))
    )


def _kind(development: Development, known: Known) -> Kind:
    """A release, a paper or a filing reports itself, whatever its title looks like."""
    if any(item.firsthand for item in development.reports):
        return Kind.REPORT
    appraisals = known.index.appraisals[signals.rows_of(development, known)]
    return appraisal.generous_kind_of(appraisals.mean(axis=0))
