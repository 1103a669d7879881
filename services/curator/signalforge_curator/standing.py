"""What an item counts for: an independent report, the subject's own word, or filler."""

import re
from collections.abc import Iterable
from typing import Literal

from signalforge_curator.gist import gist
from signalforge_curator.local import cues
from signalforge_curator.local.cues import Cue
from signalforge_shared.domain.items import Item
from signalforge_shared.text import words

Filler = Literal["shopping", "round_up"]

_PLATFORMS = (
    "youtube",
    "twitter",
    "facebook",
    "github",
    "medium",
    "linkedin",
    "tiktok",
    "substack",
)
_COPIED = 0.7  # of the shorter text
_ENOUGH_TO_TELL = 12
_SHOP_SECTION = re.compile(
    r"/(?:deals?|coupons?|shopping|sponsored|gifts?)/|-deals?-(?:\d+|20\d\d)/?$"
)
_BUYING = re.compile(
    r"(?i)\b(?:deals?|off|sales?|save|discounts?|prices?|buy|best|offers?|cheap\w*)\b|[$£€]"
)
_BUSINESS = re.compile(
    r"(?i)\b(?:retailers|workers|strikes?|spending|shoppers|consumers|scams?|billion|shares)\b"
)
_NAMES_ITS_SOURCE = r"\s*(?::|$|reports?|says|news|exclusive|investigation|poll)"


def filler_kind(item: Item) -> Filler | None:
    title = item.title.raw
    if item.firsthand:
        return None
    if cues.found(Cue.DEAL, title) and not _BUSINESS.search(title):
        return "shopping"
    if _BUYING.search(title) and (_SHOP_SECTION.search(item.url) or _opens_with_a_deal(item)):
        return "shopping"
    return "round_up" if cues.found(Cue.ROUND_UP, title) else None


def _opens_with_a_deal(item: Item) -> bool:
    return bool(cues.found(Cue.DEAL, item.text.raw[:400])) and not _BUSINESS.search(item.title.raw)


def independent(items: Iterable[Item]) -> list[str]:
    """The publishers that report in their own words. Aggregators and later copies do not count."""
    publishers: list[str] = []
    texts: list[tuple[frozenset[str], frozenset[str]]] = []
    for item in items:
        headline, lead = map(_runs, gist(item))
        if item.aggregator:
            continue
        if item.publisher not in publishers and not any(_copies(headline, lead, *t) for t in texts):
            publishers.append(item.publisher)
        texts.append((headline, lead))
    return publishers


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


def is_primary(item: Item, headlines: str) -> bool:
    """Whether the item's publisher is the subject of these headlines, as openai.com of OpenAI."""
    if item.firsthand:
        return True
    label, dot, _ = item.publisher.partition(".")
    if (
        item.aggregator
        or not dot
        or len(label) < 3
        or words.is_ordinary(label)
        or label in _PLATFORMS
    ):
        return False
    spelt = r"[ -]?".join(map(re.escape, label.replace("-", "")))
    found = re.search(rf"(?<![\w.])(?=[A-Z])(?i:{spelt}(?!\w|\.\w|{_NAMES_ITS_SOURCE}))", headlines)
    return bool(found)
