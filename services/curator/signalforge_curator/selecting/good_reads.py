"""The learned idea of a good read: whether a newsletter for technical readers would link to an item."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import numpy as np
from scipy import sparse

from signalforge_curator import learned
from signalforge_curator.learned.network import Matrix
from signalforge_curator.learned.weights import EmbedderName
from signalforge_curator.matching.index import Index
from signalforge_curator.selecting import taste
from signalforge_curator.understanding import appraisal
from signalforge_curator.understanding.appraisers import TERM_SLOTS
from signalforge_curator.understanding.profiles import Profile, Slots, hashed
from signalforge_shared.domain.items import Item
from signalforge_shared.text import boilerplate

if TYPE_CHECKING:
    from signalforge_curator.matching.index import Sparse

FILE = "reads.npz"

_WEIGHT_OF_ADDRESS = 0.7  # beside 1 each for the embedding and the words
_DEEPEST_PATH = 3
_USUAL_POINTS = 26  # of a link when it reaches the front page of Hacker News


@dataclass(frozen=True, eq=False)
class ReadWeights:
    embedder: EmbedderName
    by_content: Matrix
    by_form: Matrix
    usual: float

    def lifts(
        self, items: Sequence[Item], profiles: Sequence[Profile], index: Index
    ) -> list[float]:
        """In log odds, over the usual item. It is 0 for an item that has no embedding."""
        lifts = [0.0] * len(items)
        if known := [at for at, each in enumerate(profiles) if each.embedding is not None]:
            items, profiles = [items[at] for at in known], [profiles[at] for at in known]
            found = content(items, profiles) @ self.by_content
            found += form(items, profiles, index) @ self.by_form
            for at, each in zip(known, found.tolist(), strict=True):
                lifts[at] = each - self.usual
        return lifts


@cache
def shipped() -> ReadWeights:
    with np.load(learned.FOLDER / FILE) as stored:
        embedder = EmbedderName.model_validate_json(str(stored["embedder"]))
        by_content = stored["by_content"].astype(np.float32)
        return ReadWeights(embedder, by_content, stored["by_form"], float(stored["usual"]))


def content(items: Sequence[Item], profiles: Sequence[Profile]) -> "Sparse":
    """A row for each item: its embedding, and then its phrases and the parts of its address."""
    phrases = _rows([each.phrases for each in profiles])
    addresses = _rows([hashed(address_parts(each)) for each in items])
    embeddings = sparse.csr_array(np.array([each.embedding for each in profiles], np.float32))
    return sparse.csr_array(sparse.hstack([embeddings, phrases + _WEIGHT_OF_ADDRESS * addresses]))


def form(items: Sequence[Item], profiles: Sequence[Profile], index: Index) -> Matrix:
    """A row for each item: whether it was singled out, its votes, and its appraised kind and grade."""
    posted = [bool(i.discussions) or boilerplate.is_from_a_forum(i.wording.raw) for i in items]
    singled_out = np.maximum(posted, taste.rarity_of_publishers(index, profiles))
    appraised = [each.appraisal[: appraisal.GRADE_COLUMNS.stop] for each in profiles]
    return np.column_stack([singled_out, [*map(_votes, items)], np.array(appraised)])


def address_parts(item: Item) -> list[str]:
    """A title alone says little, but "blog." and "/posts/" tell an essay from a news report."""
    address = urlsplit(item.url)
    labels = (address.hostname or "").split(".")
    folders = [each for each in address.path.split("/") if each]
    return [
        f"publisher {item.publisher}",
        f"host {labels[0]}",
        f"ending {labels[-1]}",
        f"depth {min(len(folders), _DEEPEST_PATH)}",
        *(f"folder {each}" for each in folders[:1] if each.isalpha()),
    ]


def _votes(item: Item) -> float:
    points = boilerplate.points_in(item.wording.raw)
    return 0 if points is None else math.log((1 + points) / (1 + _USUAL_POINTS))


def _rows(sets: Sequence[Slots]) -> "Sparse":
    """Each has a length of 1."""
    slots = [np.unique(each % TERM_SLOTS) for each in sets]
    sizes = np.array([len(each) for each in slots])
    values = np.repeat(1 / np.sqrt(np.maximum(sizes, 1)), sizes).astype(np.float32)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    return sparse.csr_array((values, np.concatenate(slots), starts), shape=(len(sets), TERM_SLOTS))
