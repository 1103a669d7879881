"""The evidence on whether two groups of items belong together, for many pairs at once."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from signalforge_curator.learned.network import Features, Matrix
from signalforge_curator.matching.index import WORDS, Edges, Floats, Index, Rows
from signalforge_curator.understanding import turns
from signalforge_curator.understanding.appraisal import TYPE_COLUMNS, Kind
from signalforge_curator.understanding.profiles import CHANNELS
from signalforge_shared.domain.ledger import ChangeType

if TYPE_CHECKING:
    from signalforge_curator.matching.index import Sparse

MEANING = "meaning"
TRAITS = (
    "embedded",
    "shared_identifier",
    "both_identified",
    "both_firsthand",
    "other_projects",
    "turn",
)
"""Features that choose or overrule a network, and are not its inputs."""
NO_GROUP = -1

_APPRAISED = (Kind.REPORT, Kind.COMMENT, Kind.REVIEW, Kind.DEAL, Kind.GUIDE, "event", "notable")
_LONGEST_DELAY = 7  # days: beyond this, an item's date is more likely wrong than late

_RIVALS = 6  # the groups that each is weighed against in a round
_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True)
class Pairs:
    first: Rows
    second: Rows
    features: Features
    """Each is the same whichever group comes first."""


class Comparison:
    def __init__(self, index: Index, rows: Rows, edges: Edges) -> None:
        """Edges, and the groups given later, count items by their place in `rows`."""
        profiles = [index.profiles[row] for row in rows]
        self._edges = edges
        self._days = index.days[rows]
        self._published = np.clip(index.published[rows], self._days - _LONGEST_DELAY, self._days)
        self._embedded = index.embedded[rows].astype(float)
        self._identified = np.array([bool(each.identifiers) for each in profiles], float)
        self._firsthand = np.array([each.firsthand for each in profiles], float)
        # Each project has a number, and 0 stands for none.
        self._projects = np.unique(["", *(p.project for p in profiles)], return_inverse=True)[1][1:]
        self._tied = np.array(
            [
                not profiles[one].identifiers.isdisjoint(profiles[other].identifiers)
                for one, other in zip(edges.source.tolist(), edges.target.tolist(), strict=True)
            ],
            np.float32,
        )
        self._types = index.appraisals[rows, TYPE_COLUMNS]
        self._turns = turns.shipped().chances(profiles)
        self._qualities = {
            **{str(column): index.appraised(column)[rows] for column in _APPRAISED},
            "opening": index.appraised(ChangeType.NEW)[rows],
            "english": index.english[rows].astype(np.float32),
            "latin": index.latin[rows].astype(np.float32),
        }
        self._sizes = {
            name: np.array([len(profile.slots[channel]) for profile in profiles])
            for channel, name in enumerate(CHANNELS)
        }
        self._vectors: dict[str, Sparse | Floats] = {
            name: _narrowed(index.vectors(channel, profiles))
            for channel, name in enumerate(CHANNELS)
        }
        self._vectors[MEANING] = index.embeddings[rows]
        self._alike = {
            name: _dots(vectors, edges.source, edges.target)
            for name, vectors in self._vectors.items()
        }

    def pairs(self, groups: Rows, unsettled: Rows) -> Pairs:
        """Each unsettled group with its nearest rivals. `groups` has each item's, or NO_GROUP."""
        count = len(groups)
        ends = np.sort([groups[self._edges.source], groups[self._edges.target]], axis=0)
        crossing = np.flatnonzero((ends[0] != ends[1]) & (ends[0] != NO_GROUP))
        keys, pair_of_edge = np.unique(
            ends[0, crossing] * count + ends[1, crossing], return_inverse=True
        )
        first, second = keys // count, keys % count

        def highest(by_edge: Floats) -> Matrix:
            # With mixed types, `at` is many times slower.
            found = np.zeros(len(keys), by_edge.dtype)
            np.maximum.at(found, pair_of_edge, by_edge[crossing])
            return found.astype(np.float64)

        likeness = highest(self._edges.likeness)
        place, best_other, crowd = _among_rivals(first, second, likeness, count)
        near = (place < _RIVALS) & np.isin([first, second], unsettled)
        kept = np.flatnonzero(near.any(axis=0))
        first, second, likeness = first[kept], second[kept], likeness[kept]

        features = {f"highest_{name}": highest(alike)[kept] for name, alike in self._alike.items()}
        features |= _ordered("lead", likeness - best_other[:, kept])
        features |= _ordered("place", np.log1p(place[:, kept]))
        features |= _ordered("crowd", crowd[np.array([first, second])])
        features["likeness"] = likeness
        features["shared_identifier"] = highest(self._tied)[kept]
        features["links"] = np.log1p(np.bincount(pair_of_edge, minlength=len(keys)))[kept]
        return Pairs(first, second, features | self._of_groups(groups, np.array([first, second])))

    def _of_groups(self, groups: Rows, ends: Rows) -> Features:
        wanted, places = np.unique(ends, return_inverse=True)
        places = places.reshape(ends.shape)
        members = np.flatnonzero(np.isin(groups, wanted))
        owners = np.searchsorted(wanted, groups[members])
        summing = sparse.csr_array(
            (np.ones(len(members), np.float32), (owners, members)), shape=(len(wanted), len(groups))
        )
        size = np.bincount(owners, minlength=len(wanted))
        features = _ordered("size", np.log(size[places]))
        for name, vectors in self._vectors.items():
            sums = summing @ vectors
            if isinstance(sums, sparse.csr_array):
                sums.sort_indices()
            squared = np.asarray((sums * sums).sum(axis=1)) + 1e-9
            dots = _dots(sums, places[0], places[1])
            features[f"mean_{name}"] = dots / size[places].prod(axis=0)
            features[f"centre_{name}"] = dots / np.sqrt(squared[places].prod(axis=0))
            if name in (MEANING, CHANNELS[WORDS]):
                features |= _ordered(f"cohesion_{name}", (squared / size**2)[places])
        for name in ("words", "names", "numbers", "figures"):
            features |= _ordered(
                f"count_{name}", np.log1p(summing @ self._sizes[name] / size)[places]
            )

        earliest, latest = np.full(len(wanted), np.inf), np.zeros(len(wanted))
        np.minimum.at(earliest, owners, self._days[members])
        np.maximum.at(latest, owners, self._days[members])
        # Whole days, because some training data has no time of day.
        gap = np.maximum(earliest[places].max(axis=0) - latest[places].min(axis=0), 0)
        features["gap"] = np.log1p(np.round(gap))
        features["span"] = np.log1p(np.round(latest - earliest))[places].max(axis=0)
        published = (summing @ self._published / size)[places]
        features["hours"] = np.log1p(24 * np.abs(published[0] - published[1]))

        for name, values in self._qualities.items():
            features |= _ordered(name, (summing @ values / size)[places])
        types = (summing @ self._types / size[:, None])[places]
        features["other_type"] = np.abs(types[0] - types[1]).sum(axis=1)
        turned = (summing @ self._turns / size[:, None])[places]
        # How plainly the later group's wording tells of a turn that the earlier one's does not.
        first_is_later = (published[0] > published[1])[:, None]
        later, earlier = np.where(first_is_later, turned, turned[::-1])
        features["turn"] = ((later - earlier) * (1 - earlier)).max(axis=1)
        features["embedded"] = (summing @ self._embedded / size > 0.5)[places].all(axis=0)
        features["both_identified"] = (summing @ self._identified > 0)[places].all(axis=0)
        features["both_firsthand"] = (summing @ self._firsthand > 0)[places].all(axis=0)
        projects = np.zeros(len(wanted), self._projects.dtype)
        np.maximum.at(projects, owners, self._projects[members])
        ours, theirs = projects[places]
        features["other_projects"] = (ours > 0) & (theirs > 0) & (ours != theirs)
        return features


def _among_rivals(
    first: Rows, second: Rows, likeness: Matrix, count: int
) -> tuple[Rows, Matrix, Matrix]:
    """Seen from each end of each pair: the pair's place, and the best other pair's likeness.

    Also, for each group, how alike its rivals are on the whole: in a crowd, likeness says less.
    """
    owners, scores = np.concatenate([first, second]), np.tile(likeness, 2)
    order = np.lexsort((-scores, owners))
    place = np.empty(len(owners), np.int64)
    place[order] = np.arange(len(owners)) - np.searchsorted(owners[order], owners[order])
    top = np.zeros((count, _RIVALS))
    leading = place < _RIVALS
    top[owners[leading], place[leading]] = scores[leading]
    best_other = np.where(place == 0, top[owners, 1], top[owners, 0])
    return place.reshape(2, -1), best_other.reshape(2, -1), top[:, 1:].mean(axis=1)


def _ordered(name: str, of_both_ends: Matrix) -> Features:
    return {f"lower_{name}": of_both_ends.min(axis=0), f"higher_{name}": of_both_ends.max(axis=0)}


def _dots(vectors: "Sparse | Floats", first: Rows, second: Rows) -> Floats:
    dots = np.empty(len(first), np.float32)
    for start in range(0, len(first), _PAIRS_AT_ONCE):
        some = slice(start, start + _PAIRS_AT_ONCE)
        dots[some] = (vectors[first[some]] * vectors[second[some]]).sum(axis=1)
    return dots


def _narrowed(vectors: "Sparse") -> "Sparse":
    """Without its empty columns, for which each product would set aside memory."""
    used, columns = np.unique(vectors.indices, return_inverse=True)
    parts = (vectors.data, columns.astype(np.int32), vectors.indptr)
    return sparse.csr_array(parts, shape=(vectors.shape[0], len(used) + 1))
