"""Beats: the items of one story and edition that tell the same development.

A development that many publishers take up matters more, and has many headlines to choose from.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy

from signalforge_curator import standing
from signalforge_curator.gist import gist
from signalforge_curator.local import cues, happenings
from signalforge_curator.local.cues import Cue
from signalforge_curator.search.index import Floats
from signalforge_curator.search.profiles import CHANNELS, Profile
from signalforge_shared.domain.items import Item
from signalforge_shared.text import statements, words

_TITLE = CHANNELS.index("title")
_SAME_BEAT = 0.22
_WORN = 8  # earlier items that told a kind of happening
_SHARE_TELLING = 0.3
_EARLIER_ITEMS = 200
_WIDELY = 3  # publishers
_ENOUGH_TO_COMPARE = 5  # earlier items for each of a beat's
_SMALL_STORY = 8  # below this size, what all items share still says that they are one beat


@dataclass(frozen=True)
class Beat:
    places: list[int]
    """Of its items, in the order given."""
    teller: int
    """The place of the item that tells it best."""
    publishers: int
    freshness: float
    """From 0, if earlier editions had the same headlines, to 1."""
    worn: bool = False
    """Earlier editions told each of its kinds of happening more often, and not just as a prospect."""
    stands_out: bool = False
    """So many take it up, and it is so unlike earlier editions, that it must be a development."""


def find(
    items: Sequence[Item], profiles: Sequence[Profile], earlier: Sequence[Profile] = ()
) -> list[Beat]:
    if len(items) == 1:
        return [Beat([0], 0, 1, 1)]
    count = len(items)
    likeness = _likeness([*profiles, *earlier[-_EARLIER_ITEMS:]], count)
    among, before = likeness[:, :count], likeness[:, count:]
    distances = np.clip(1 - among[np.triu_indices(count, 1)], 0, 2)
    labels = hierarchy.fcluster(hierarchy.linkage(distances, "average"), 1 - _SAME_BEAT, "distance")
    np.fill_diagonal(among, 0)
    told = Counter(kind for each in earlier for kind in each.happenings)
    beats = []
    for label in dict.fromkeys(labels.tolist()):
        places = np.flatnonzero(labels == label).tolist()
        own = among[np.ix_(places, places)]
        teller = _teller(items, places, own)
        # An item of a fresh beat is more like its fellows than like anything earlier.
        fresh = own.max(axis=1) + 0.05 > before[places].max(axis=1, initial=0)
        publishers = len({items[place].publisher for place in places})
        is_worn = _is_worn([items[place] for place in places], items[teller], told, len(earlier))
        freshness = float(fresh.mean()) if len(places) > 1 else 1
        # Beside few earlier items, fellows are the more alike by mere chance.
        fewest = _WIDELY if len(earlier) >= _ENOUGH_TO_COMPARE * len(places) else _WIDELY + 1
        comparable = not earlier or len(earlier) >= len(places)
        stands_out = publishers >= fewest and comparable and freshness > 0.7 and not is_worn
        beats.append(Beat(places, teller, publishers, freshness, is_worn, stands_out))
    return beats


def _teller(items: Sequence[Item], places: Sequence[int], likeness: Floats) -> int:
    """The place of the item that is both like its fellows and plainly worded."""
    if len(places) == 1:
        return places[0]
    central = dict(zip(places, likeness.sum(axis=1) / (len(places) - 1), strict=True))
    return max(places, key=lambda place: 1.5 * central[place] + plainness(items[place]))


def _is_worn(items: Sequence[Item], teller: Item, told: Counter[str], earlier: int) -> bool:
    telling = Counter(kind for item in items for kind in happenings.of(gist(item)[0]))
    kinds = happenings.of(gist(teller)[0]) | {
        kind for kind, count in telling.items() if count >= max(2, _SHARE_TELLING * len(items))
    }
    often = max(min(_WORN, 0.5 * earlier + 2), len(items))
    return bool(kinds) and all(told[kind] >= max(often, told[f"{kind}?"]) for kind in kinds)


def _likeness(profiles: Sequence[Profile], count: int) -> Floats:
    """Of the first `count` to all, once what the whole story shares is discounted."""
    terms = [[*each.slots[_TITLE].tolist(), *each.happenings] for each in profiles]
    frequency = Counter(term for own in terms for term in own)
    columns = {term: column for column, term in enumerate(frequency)}
    vectors = np.zeros((len(profiles), len(columns) + 1), np.float32)
    for row, own in enumerate(terms):
        for term in own:
            # A word that no other headline has says nothing of which belong together.
            seen = frequency[term]
            vectors[row, columns[term]] = math.log((len(profiles) + _SMALL_STORY) / seen) * (
                0.5 if seen == 1 else 1
            )
    by_words = _cosines(vectors, count)
    embeddings = [each.embedding for each in profiles if each.embedding is not None]
    if len(embeddings) < len(profiles):
        return by_words * 1.2
    meanings = np.array(embeddings)
    meanings -= meanings.mean(axis=0) * len(profiles) / (len(profiles) + _SMALL_STORY)
    return (by_words + _cosines(meanings, count)) / 2


def _cosines(vectors: Floats, count: int) -> Floats:
    units = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    cosines: Floats = units[:count] @ units.T
    return cosines


def plainness(item: Item) -> float:
    """How well its headline would do as the story's: a plain statement, with text behind it."""
    title, (headline, _) = item.title.raw, gist(item)
    length = len(words.terms(headline)) / (2.5 if words.is_chinese(headline) else 1)
    merits = (
        (0.08, happenings.of(headline)),
        (0.1, statements.of(title, item.text.raw[:600])),
        (-0.3, cues.found(Cue.COMMENT, title)),
        (-0.12, cues.found(Cue.COLOUR, title)),
        (-0.05, cues.found(Cue.HEDGE, title)),
        (-0.2, item.aggregator),
        (-0.5, standing.filler_kind(item)),
        (-0.15, not 4 <= length <= 14),
    )
    return sum(worth for worth, holds in merits if holds)
