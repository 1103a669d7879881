"""The evidence on how much a development matters. None of it is a name or a word."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from signalforge_curator.learned.network import Features, columns, log_odds
from signalforge_curator.matching.known import Known
from signalforge_curator.matching.matches import NEIGHBOURS
from signalforge_curator.selecting.developments import Development
from signalforge_curator.understanding.appraisal import COLUMNS, GRADES, Kind
from signalforge_shared.domain.ledger import ChangeType

_APPRAISED = (*Kind, *GRADES, ChangeType.NEW, ChangeType.RUMOR, ChangeType.UPDATE)
_MOST_REPORTS = 40  # of a development, the latest are read
_RELATED = (0.25, 0.35)  # likenesses at which other items count as attention to it
_FROM_UNRELATED_TO_CLOSE = (0.25, 0.45)  # likenesses
_REGULAR_SHARE = 0.02  # of all items, from a publisher that is part of the watchlist's core
_OUTSIDERS_SHARE = 0.004
_IMAGINED_ITEMS = 10  # of the usual kind, so that one item does not make a publisher's name
_BRIEF_LENGTH = 15


def of(developments: Sequence[Development], known: Known) -> Features:
    """A row for each. Every one must have a report in the index."""
    around = _Surroundings(developments, known)
    parts = (
        partial(_own, known=known),
        around.of_publishers,
        around.of_story,
        around.of_neighbours,
        around.of_related_news,
    )
    features = columns(
        [{name: x for part in parts for name, x in part(each).items()} for each in developments]
    )
    # Two publishers of three say more than two of thirty, and a quiet day's best is still its best.
    features["core_publishers"] = np.full(len(developments), np.log1p(around.core_publishers))
    for name in ("publishers", "mean_notable"):
        ordered = np.sort(features[name])[::-1]
        features[f"{name}_over_rivals"] = features[name] - ordered[:_BRIEF_LENGTH][-1]
    return features


def rows_of(development: Development, known: Known) -> list[int]:
    rows = [known.row_of[item.id] for item in development.reports if item.id in known.row_of]
    return rows[-_MOST_REPORTS:]


def _own(development: Development, known: Known) -> dict[str, float]:
    index, rows, reports = known.index, rows_of(development, known), development.reports
    appraisals = index.appraisals[rows][:, [COLUMNS.index(name) for name in _APPRAISED]]
    today = index.days.max()
    found = {
        "publishers": np.log1p(len(development.independent)),
        "alone": len(development.independent) <= 1,
        "reports": np.log(len(reports)),
        "comments": np.log1p(sum(not member.reports for member in development.members)),
        "age": np.log1p(round(today - index.days[rows].min())),
        "fresh": np.mean(index.days[rows] > today - 0.5),
        "english": index.english[rows].mean(),
        "length": np.log1p(np.mean([len(index.profiles[r].of_channel("words")) for r in rows])),
        "expected_reports": np.log1p(index.appraised("event")[rows].sum()),
        "expected_notable": np.log1p(index.appraised("notable")[rows].sum()),
    }
    found |= zip((f"mean_{n}" for n in _APPRAISED), log_odds(appraisals.mean(axis=0)), strict=True)
    found |= {f"highest_{n}": log_odds(index.appraised(n)[rows].max()) for n in GRADES}
    each_notable = log_odds(index.appraised("notable")[rows])
    found |= {"lowest_notable": each_notable.min(), "usual_notable": each_notable.mean()}
    return {name: float(value) for name, value in found.items()}


class _Surroundings:
    def __init__(self, developments: Sequence[Development], known: Known) -> None:
        self._known = known
        self._rows_of: defaultdict[str, list[int]] = defaultdict(list)
        for row, place in enumerate(known.places):
            if place and place.reports:
                self._rows_of[place.development_id].append(row)
        index = known.index
        self._publishers = np.array([each.of_channel("publisher")[0] for each in index.profiles])
        _, self._publisher_of, self._output = np.unique(
            self._publishers, return_inverse=True, return_counts=True
        )
        self.core_publishers = (self._output >= _REGULAR_SHARE * len(self._publishers)).sum()
        notable = index.appraised("notable")
        self._newsiness = (
            np.bincount(self._publisher_of, notable) + _IMAGINED_ITEMS * notable.mean()
        ) / (self._output + _IMAGINED_ITEMS)
        wanted = sorted({row for each in developments for row in rows_of(each, known)})
        edges = known.index.neighbours(wanted, NEIGHBOURS)
        self._near: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
        for source, target, likeness in zip(
            edges.source.tolist(), edges.target.tolist(), edges.likeness.tolist(), strict=True
        ):
            self._near[source].append((target, likeness))

    def of_publishers(self, development: Development) -> dict[str, float]:
        """A report means more from a publisher of mostly real news, or from outside the usual ones."""
        own = np.unique(self._publisher_of[rows_of(development, self._known)])
        shares = self._output[own] / len(self._publishers)
        return {
            "newsiness": float(np.log(self._newsiness[own].mean())),
            "total_newsiness": float(np.log(self._newsiness[own].sum())),
            "outsiders": float(np.log1p((shares < _OUTSIDERS_SHARE).sum())),
            "prolific": float(shares.mean()),
        }

    def of_story(self, development: Development) -> dict[str, float]:
        index, rows = self._known.index, self._known.rows_of[development.story_id]
        own, notable = rows_of(development, self._known), index.appraised("notable")
        began = index.days[own].min()
        earlier = [row for row in rows if index.days[row] < began]
        beside = np.setdiff1d(rows, [*own, *earlier])
        return {
            "story_beside": float(np.log1p(len(beside))),
            "story_weightier": float(np.log1p((notable[beside] > notable[own].max()).sum())),
            "story_items": float(np.log(max(len(rows), 1))),
            "story_before": float(np.log1p(len(earlier))),
            "story_notable": float(log_odds(notable[rows].mean())),
        }

    def of_neighbours(self, development: Development) -> dict[str, float]:
        """Whether it is probably a stray part of another development, and how much is said around it."""
        known, rows = self._known, rows_of(development, self._known)
        began, size = known.index.days[rows].min(), len(self._rows_of[development.id])
        older, larger, within = np.zeros((3, len(rows)))
        attention: dict[int, float] = {}
        for at, row in enumerate(rows):
            for other, likeness in self._near[row]:
                place = known.places[other]
                if place and place.development_id == development.id and place.reports:
                    within[at] = max(within[at], likeness)
                    continue
                publisher = int(self._publishers[other])
                attention[publisher] = max(attention.get(publisher, 0), likeness)
                rival = self._rows_of[place.development_id] if place and place.reports else []
                if rival and known.index.days[rival[0]] < began:
                    older[at] = max(older[at], likeness)
                elif len(rival) > size:
                    larger[at] = max(larger[at], likeness)
        return {
            "like_older": float(older.mean()),
            "like_larger": float(larger.mean()),
            "cohesion": float(within.mean()),
            **{
                f"attention_{least}": float(np.log1p(sum(x >= least for x in attention.values())))
                for least in _RELATED
            },
        }

    def of_related_news(self, development: Development) -> dict[str, float]:
        """How much news lies close to it. Matching leaves parts of a big event apart, where they
        still show its size, while close news from before it suggests that it is a retelling."""
        index, rows = self._known.index, rows_of(development, self._known)
        nearness: defaultdict[int, float] = defaultdict(float)
        for row in rows:
            for other, likeness in self._near[row]:
                nearness[other] += likeness / len(rows)
        others = np.array([other for other in nearness if other not in rows], np.int64)
        likenesses = np.array([nearness[other] for other in others.tolist()])
        weights = np.interp(likenesses, _FROM_UNRELATED_TO_CLOSE, (0, 1))
        is_older = index.days[others] < index.days[rows].min()
        return {
            f"{age}_{grade}": float(np.log1p((weights * among) @ index.appraised(grade)[others]))
            for age, among in (("earlier", is_older), ("beside", ~is_older))
            for grade in GRADES
        }
