"""How surely each item is of a topic, by its meaning."""

import numpy as np

from signalforge_curator.matching.index import Floats, Index
from signalforge_curator.understanding.encoder import Vector

# Cosines, once what all news has in common has been taken out.
_UNRELATED, _SURE = 0.18, 0.36
_CLEAR_EXAMPLE = 0.28

# The share of a publisher's items that are of the topic.
_GENERALIST, _SPECIALIST = 0.2, 0.45
_FOR_A_SPECIALIST = 0.8

_ROUNDS = 3
_EXAMPLES = 40
_PULL_OF_EXAMPLES = 2.5
_FEW_EXAMPLES = 5  # so many pull half as hard as a full set would
_IMAGINED_ITEMS = 50  # what a handful of items have in common is their subject, and must stay


def to_embed(topic: str) -> str:
    return f"{topic}. News about {topic}"


def nearness(index: Index, topic: Vector) -> dict[str, float]:
    """From 0 to 1 by item id, for those above 0.

    A word or two say little to an embedder, so the items that clearly match fill the topic out.
    """
    if not index.embedded.any():
        return {}
    common = index.embeddings.sum(axis=0) / (index.embedded.sum() + _IMAGINED_ITEMS)
    items, wanted = _unit(index.embeddings - common), _unit(topic - common)
    items[~index.embedded] = 0
    cosines = items @ wanted
    for _ in range(_ROUNDS):
        best = np.argsort(-cosines)[:_EXAMPLES]
        examples = items[best[cosines[best] >= _CLEAR_EXAMPLE]]
        pull = _PULL_OF_EXAMPLES * examples.sum(axis=0) / (len(examples) + _FEW_EXAMPLES)
        cosines = items @ _unit(wanted + pull)
    own = np.clip((cosines - _UNRELATED) / (_SURE - _UNRELATED), 0, 1).astype(np.float32)
    sureness = np.minimum(own + _of_publishers(index, own), 1)
    by_row = zip(index.profiles, sureness.tolist(), strict=True)
    return {profile.item_id: each for profile, each in by_row if each > 0}


def _of_publishers(index: Index, sureness: Floats) -> Floats:
    """An embedding hangs on names, so it misses the topic in a headline about some product. But a
    publisher that mostly writes of the topic is probably doing so again."""
    _, publishers = np.unique([each.publisher for each in index.profiles], return_inverse=True)
    shares = np.bincount(publishers, sureness) / (np.bincount(publishers) + _FEW_EXAMPLES)
    devotion = np.clip((shares - _GENERALIST) / (_SPECIALIST - _GENERALIST), 0, 1)
    of_each: Floats = devotion[publishers].astype(np.float32)
    return _FOR_A_SPECIALIST * of_each


def _unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled
