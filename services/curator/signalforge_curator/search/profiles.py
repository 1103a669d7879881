"""What is compared of an item: its words, names, numbers and letter runs, as hashed sets."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from signalforge_curator import standing
from signalforge_curator.gist import gist
from signalforge_curator.local import happenings
from signalforge_curator.search.embedder import Vector
from signalforge_shared.domain.items import Item
from signalforge_shared.text import words
from signalforge_shared.text.numerals import CARDINALS
from signalforge_shared.text.words import FUNCTION_WORDS, HAN

SLOTS = 1 << 20
CHANNELS = ("words", "title", "names", "numbers", "letters", "publisher", "subject")

Slots = NDArray[np.int32]

_LETTERS = 300
_CAPITALISED = re.compile(r"(?<![A-Za-z])[a-z]?[A-ZÀ-Þ][A-Za-zÀ-ÿ0-9]+")
_NUMBER = re.compile(
    r"\d[\d,]*(?:\.\d+)?|\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
    rf"|\b(?i:{'|'.join(word for word in CARDINALS if word != 'one')})\b"
)
_HAN_RUN = re.compile(f"[{HAN}]+")
_NOT_LATIN = re.compile(r"[^\W\d\x00-\u024f\u1e00-\u1eff]")


@dataclass(frozen=True, slots=True)
class Profile:
    item_id: str
    version: int
    day: float
    """When it was seen, in days since 1970."""
    slots: tuple[Slots, ...]
    """One set for each of CHANNELS."""
    embedding: Vector | None
    happenings: frozenset[str]
    latin: bool
    solitary: bool
    """It is like others only in its form, as a round-up or the reading of a number is."""


def passage(item: Item) -> str:
    """What is embedded."""
    headline, lead = gist(item)
    return f"{headline.rstrip('.')}. {lead}".strip()


def is_latin(item: Item) -> bool:
    opening = item.wording.raw[:200]
    return len(_NOT_LATIN.findall(opening)) * 8 < len(opening)


def of(item: Item, embedding: Vector | None) -> Profile:
    headline, lead = gist(item)
    text = f"{headline} {lead}"
    slots = (
        hashed(words.terms(text)),
        hashed(words.terms(headline)),
        hashed(names_in(text)),
        hashed(numbers_in(text)),
        _letter_runs(text),
        hashed([item.publisher]),
        hashed(names_in(headline)),
    )
    solitary = bool(item.series) or standing.filler_kind(item) == "round_up"
    day = item.seen_at.timestamp() / 86_400
    return Profile(
        item.id,
        item.version,
        day,
        slots,
        embedding,
        happenings.of(text[:_LETTERS]),
        is_latin(item),
        solitary,
    )


def names_in(text: str) -> dict[str, str]:
    """Each name's key, and how it is written.

    Chinese marks no names, but a run of three characters that two texts share mostly is one.
    """
    found = {
        words.stem(word): word
        for word in _CAPITALISED.findall(text)
        if word.lower() not in FUNCTION_WORDS and not words.is_ordinary(word)
    }
    for run in _HAN_RUN.findall(text):
        found |= {run[at : at + 3]: run[at : at + 3] for at in range(len(run) - 2)}
    return found


def numbers_in(text: str) -> dict[str, str]:
    """Figures and weekdays: what tells one earthquake from the next."""
    return {
        str(CARDINALS.get(number.lower(), number.replace(",", ""))): number.rstrip(",")
        for number in _NUMBER.findall(text)
    }


def slot_of(token: str) -> int:
    return zlib.crc32(token.encode()) % SLOTS


def hashed(tokens: Iterable[str]) -> Slots:
    return np.array(sorted({slot_of(token) for token in tokens}), np.int32)


def _letter_runs(text: str) -> Slots:
    """Runs of four letters, which see through spelling and inflection; or single characters."""
    if words.is_chinese(text):
        return hashed("".join(_HAN_RUN.findall(text[:_LETTERS])))
    plain = re.sub(r"\W+", " ", f" {text[:_LETTERS].lower()} ")
    codes = np.frombuffer(plain.encode("utf-32-le"), np.uint32).astype(np.int64)
    runs = codes[:-3] * 7_368_787 + codes[1:-2] * 104_729 + codes[2:-1] * 1_009 + codes[3:]
    return np.unique(runs * 2_654_435_761 >> 12 & SLOTS - 1).astype(np.int32)
