"""A profile: all that is compared of an item. Words, names and numbers are kept as hashed sets."""

import itertools
import re
import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from signalforge_curator.understanding import appraisal, languages, passages
from signalforge_curator.understanding.encoder import Vector
from signalforge_shared.domain.items import Item
from signalforge_shared.text import words
from signalforge_shared.text.numerals import CARDINALS
from signalforge_shared.text.words import FUNCTION_WORDS, HAN

SLOTS = 1 << 20
CHANNELS = (
    "words",
    "title",
    "names",
    "numbers",
    "letters",
    "publisher",
    "subject",
    "roots",
    "figures",
)
"""`subject` and `figures` are the headline's names and numbers. `roots` are the starts of names,
which survive inflection."""

Slots = NDArray[np.int32]

_SECONDS_A_DAY = 86_400
_LETTERS = 300
_ROOT = 5  # letters: "Google" in "Google'a", and "TikTok" in "TikToka"
_CAPITALISED = re.compile(r"(?<![A-Za-z])[a-z]?[A-ZÀ-Þ][A-Za-zÀ-ÿ0-9]+")
_NUMBER = re.compile(
    r"\d[\d,]*(?:\.\d+)?|\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
    rf"|\b(?i:{'|'.join(word for word in CARDINALS if word != 'one')})\b"
)
_TOKEN = re.compile(rf"{words.ALNUM}+|[{HAN}?？$%:]")
_HAN_RUN = re.compile(f"[{HAN}]+")
_IDENTIFIER = re.compile(
    r"(?<![A-Z0-9])(?:CVE[-‐‑–]\d{4}[-‐‑–]\d{4,7}(?!\d)|GHSA(?:-[A-Z0-9]{4}){3})", re.IGNORECASE
)
_VERSION = re.compile(r"(?<![\w.$])v?\d+(?:\.\d+)+", re.IGNORECASE)
_ABOUT_RELEASES = re.compile(r"release[sd]?|notes|version|change(?:log|s)|tags?|updates|news|blog")
_MOST_IDENTIFIERS = 3  # an item with more is a list of flaws, and about none of them


@dataclass(frozen=True, slots=True)
class Profile:
    item_id: str
    version: int
    day: float
    """When it was seen, in days since 1970."""
    published: float
    """The date that it claims, counted in the same way."""
    slots: tuple[Slots, ...]
    """One set for each of CHANNELS."""
    phrases: Slots
    """What the linear appraisers read."""
    english: bool
    latin: bool
    identifiers: frozenset[str]
    """Ids that name one affair beyond doubt, such as a CVE."""
    firsthand: bool
    project: str
    """What it is a release of, if it is one from the project itself."""
    tracked_number: bool
    """It is a reading of a series, and like other items only in its form."""
    embedding: Vector | None
    appraisal: Vector

    @property
    def publisher(self) -> int:
        """A number that stands for it."""
        return int(self.of_channel("publisher")[0])

    def of_channel(self, name: str) -> Slots:
        return self.slots[CHANNELS.index(name)]


def of(item: Item) -> Profile:
    """From its words alone. Models add the embedding and the appraisal."""
    headline, lead = passages.headline_and_lead(item)
    text = f"{headline} {lead}"
    names = names_in(text)
    slots = (
        hashed(words.terms(text)),
        hashed(words.terms(headline)),
        hashed(names),
        hashed(numbers_in(text)),
        _letter_runs(text),
        hashed([item.publisher]),
        hashed(names_in(headline)),
        hashed(_root(name) for name in names.values() if not words.is_chinese(name)),
        hashed(numbers_in(headline)),
    )
    return Profile(
        item.id,
        item.version,
        day=item.seen_at.timestamp() / _SECONDS_A_DAY,
        published=item.published.timestamp() / _SECONDS_A_DAY,
        slots=slots,
        phrases=hashed(_phrases(item.title.raw, lead)),
        english=languages.is_english(item),
        latin=languages.is_latin(item),
        identifiers=identifiers_in(f"{item.title.raw} {lead}"),
        firsthand=item.firsthand,
        project=_project_of(item),
        tracked_number=bool(item.series),
        embedding=None,
        appraisal=appraisal.UNKNOWN,
    )


def _project_of(item: Item) -> str:
    """The last name before the version: "quill" in "org/quill v2.4" and "Quill changelog: 2.4"."""
    version = _VERSION.search(item.title.raw)
    if not (item.firsthand and version) or item.series or _IDENTIFIER.search(item.title.raw):
        return ""
    before = re.findall(r"\w[\w.-]*", item.title.raw[: version.start()].casefold())
    names = [word for word in before if not _ABOUT_RELEASES.fullmatch(word)]
    return names[-1].partition(".")[0] if names else ""


def identifiers_in(text: str) -> frozenset[str]:
    found = frozenset(re.sub(r"\W", "-", each.upper()) for each in _IDENTIFIER.findall(text))
    return found if len(found) <= _MOST_IDENTIFIERS else frozenset()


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


def _phrases(title: str, lead: str) -> set[str]:
    """The title's words and pairs of words, small ones too, and apart from them the lead's terms."""
    tokens = _TOKEN.findall(title[:_LETTERS].lower())
    pairs = map(" ".join, itertools.pairwise(["", *tokens]))
    return {*tokens, *pairs, *(f"+{term}" for term in words.terms(lead[:_LETTERS]))}


def _root(name: str) -> str:
    return unicodedata.normalize("NFKD", name.lower()).encode("ascii", "ignore").decode()[:_ROOT]
