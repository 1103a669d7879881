"""What the user's feedback says of other items. It is worked out afresh at each close."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from signalforge_curator.learned.network import Matrix
from signalforge_curator.matching.index import Index
from signalforge_curator.understanding.profiles import Profile

_BACKGROUND = 300  # items, against which a likeness is judged
_USUAL_SPREAD = 0.02
_IMAGINED_ITEMS = 30  # among fewer, the spread of likenesses cannot be measured
_WEIGHT_OF_FORM = 0.3
_FEW_EXAMPLES = 2  # so many count half as much as a great many

# In standard deviations. Only an item that stands out as like the examples gains or loses.
_STANDS_OUT, _MOST = 0.5, 4.5
_POINTS_A_DEVIATION = 1.2


def points(index: Index, examples: Sequence[tuple[Profile, bool]]) -> dict[str, float]:
    """By item id. Each example is an item, and whether the user wanted it."""
    if not examples or not index.profiles:
        return {}
    forms = _forms(index, index.profiles)
    background = index.profiles[:: max(len(index.profiles) // _BACKGROUND, 1)]
    # A bland item is somewhat like everything, and so like any examples too.
    blandness = index.likeness(background).sum(axis=0) / (len(background) + _IMAGINED_ITEMS)
    total = np.zeros(len(index.profiles))
    for wanted, sign in ((True, 1), (False, -1)):
        if own := [profile for profile, verdict in examples if verdict == wanted]:
            by_content = _in_deviations(index.likeness(own).mean(axis=0) - blandness)
            likeness = by_content + _WEIGHT_OF_FORM * _by_form(forms, _forms(index, own))
            sureness = len(own) / (len(own) + _FEW_EXAMPLES)
            total += sign * sureness * (np.clip(likeness, _STANDS_OUT, _MOST) - _STANDS_OUT)
    by_row = (_POINTS_A_DEVIATION * total).tolist()
    return {profile.item_id: each for profile, each in zip(index.profiles, by_row, strict=True)}


def rarity_of_publishers(index: Index, profiles: Sequence[Profile]) -> Matrix:
    """From 0 to 1, which is for a site that is seen once, as a blog behind an aggregator is."""
    counts = Counter(each.publisher for each in index.profiles)
    return 1 / np.sqrt([max(counts[each.publisher], 1) for each in profiles])


def _in_deviations(likeness: Matrix) -> Matrix:
    centred = likeness - np.median(likeness)
    squares = (centred**2).sum() + _IMAGINED_ITEMS * _USUAL_SPREAD**2
    return np.asarray(centred / np.sqrt(squares / (len(likeness) + _IMAGINED_ITEMS)))


def _by_form(of_all: Matrix, of_examples: Matrix) -> Matrix:
    """Someone may like links to small sites, or the big papers' reports, on whatever subject."""
    usual, spread = of_all.mean(axis=0), of_all.std(axis=0) + 0.1
    leaning = (of_examples - usual).sum(axis=0) / (len(of_examples) + _FEW_EXAMPLES) / spread
    return np.asarray((of_all - usual) / spread @ leaning)


def _forms(index: Index, profiles: Sequence[Profile]) -> Matrix:
    only_a_title = [len(p.of_channel("words")) == len(p.of_channel("title")) for p in profiles]
    return np.column_stack([rarity_of_publishers(index, profiles), only_a_title])
