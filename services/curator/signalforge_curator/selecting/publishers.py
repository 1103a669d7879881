"""Which publishers report a development in their own words."""

import re
from collections.abc import Iterable

from signalforge_curator.understanding import passages
from signalforge_shared.domain.items import Item
from signalforge_shared.text import words

_COPIED = 0.7  # of the shorter text
_ENOUGH_TO_TELL = 12  # runs of words
_ORIGINALS_COMPARED = 200  # more would cost a flood of reports time, and change no rank


def independent(items: Iterable[Item]) -> list[str]:
    """Aggregators and later copies do not count."""
    publishers: dict[str, None] = {}
    texts: list[tuple[frozenset[str], frozenset[str]]] = []
    for item in items:
        if item.aggregator:
            continue
        headline, lead = map(_runs, passages.headline_and_lead(item))
        if item.publisher not in publishers and not any(_copies(headline, lead, *t) for t in texts):
            publishers[item.publisher] = None
        if len(texts) < _ORIGINALS_COMPARED:
            texts.append((headline, lead))
    return list(publishers)


def _runs(text: str) -> frozenset[str]:
    """Each three words in a row, or characters in Chinese. Reports share words, but copies share order."""
    tokens = re.findall(rf"[{words.HAN}]|{words.ALNUM}+", text.lower())
    return frozenset(
        " ".join(tokens[at : at + 3]) for at in range(max(len(tokens) - 2, bool(tokens)))
    )


def _copies(
    headline: frozenset[str],
    lead: frozenset[str],
    its_headline: frozenset[str],
    its_lead: frozenset[str],
) -> bool:
    shorter, longer = sorted((lead, its_lead), key=len)
    if len(shorter) >= _ENOUGH_TO_TELL:
        return words.share(shorter, longer) >= _COPIED
    return headline == its_headline and shorter <= longer
