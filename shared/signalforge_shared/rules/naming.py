"""Whether a name is one that the sources have: as they spell it, or in another of its forms."""

import gzip
import re
import unicodedata
from functools import cache
from importlib.resources import files

from signalforge_shared.rules import countries
from signalforge_shared.text import words
from signalforge_shared.text.spans import Span
from signalforge_shared.text.words import ALNUM

_WORD = re.compile(f"{ALNUM}+")
_RUN = re.compile(r"\b[A-Z][a-z]+(?:(?: (?:of|and|for|the|&))*[ -][A-Z][a-z]+)+")
_CAMEL_PART = re.compile(r"[A-Z][a-z]{2,}(?=[A-Z\d])")
_BEFORE_A_NAME = re.compile(r"(?: [A-Z][a-z]+)*? (?P<name>[A-Z]\w+)\b(?! [A-Z])")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:;–—\"“‘(])[\s\"'”’]*$")
# No list holds every word that these can make, such as "unpatched".
_PREFIX = re.compile(r"^(?:un|non|re|pre|mis|over|under|anti|cyber)(?=[a-z]{5})")

# A place and its people share a root: Europe and European, Italy and Italian, Japan and Japanese.
_OF_A_PLACE = ("", "a", "e", "o", "y", "ia")
_OF_A_PEOPLE = ("n", "an", "ean", "ian", "ese", "i", "ish", "ic", "ern")
_SHORTEST_ROOT = 4
_LONGEST_ACRONYM = 6


class Vocabulary:
    """The names that a text vouches for."""

    def __init__(self, wording: str) -> None:
        self._text = _plain(countries.undotted(wording))
        written = _WORD.findall(self._text)
        parts = _CAMEL_PART.findall(self._text)  # "MacOS" vouches for "Mac"
        self._words = {word.lower() for word in (*written, *parts)}
        # Only a name has a people, so "bid" vouches for no "Biden".
        self._names = {_singular(word.lower()) for word in written if not word.islower()}
        self._countries = countries.named_in(self._text)
        self._acronyms = {each for run in _RUN.findall(self._text) for each in _acronyms(run)}

    def has(self, name: str) -> bool:
        written = _plain(name).replace(".", "")
        word = _singular(written.lower())
        return (
            not self._words.isdisjoint((written.lower(), word, f"{word}s", f"{written.lower()}es"))
            or not self._names.isdisjoint(_kin(word))
            or written in self._acronyms
            or countries.of(written) in self._countries
        )

    def explains(self, part: Span, sentence: str) -> bool:
        """Whether a capitalised word that the text lacks is harmless where it stands.

        It may only open the sentence, be a title before a known name ("Prime Minister Voss"), or
        be part of a known name's longer form ("United Nations" for "UN").
        """
        # American news leaves its home unsaid. It may be added, but not put in another's place.
        if countries.of(part.text.replace(".", "")) == countries.of("US"):
            said = countries.named_in(sentence)
            if not self._countries and len(said) == 1:
                return True
        if _is_common(part.text):
            if _OPENS_SENTENCE.search(sentence[max(0, part.start - 4) : part.start]):
                return True
            titled = _BEFORE_A_NAME.match(sentence, part.end)
            if titled and _singular(titled["name"].lower()) in self._names:
                return True
        runs = (run for run in _RUN.finditer(sentence) if run.start() <= part.start < run.end())
        # A run may begin with a word that only opens the sentence, as "After the United Nations" does.
        longer = [
            run.group()[word.start() :] for run in runs for word in _WORD.finditer(run.group())
        ]
        longer = [name for name in longer if part.text in name]
        shorter = [acronym for run in longer for acronym in _acronyms(run, whole=True)]
        return any(_has_phrase(self._text, acronym) for acronym in shorter) or any(
            country in self._countries and part.text in name.split()
            for country, name in countries.named_in(sentence).items()
        )


def _is_common(word: str) -> bool:
    forms = (word.lower(), _PREFIX.sub("", word.lower()))
    return word.istitle() and (
        any(map(_is_listed, forms)) or words.is_ordinary(word) or _is_derived(word.lower())
    )


def _is_derived(word: str) -> bool:
    """No list has every compound like "cardholders", and few names have its ending."""
    cuts = range(_SHORTEST_ROOT, len(word) - _SHORTEST_ROOT)
    return word.endswith("ers") and any(
        _is_listed(word[:at]) and _is_listed(word[at:]) for at in cuts
    )


def _kin(word: str) -> set[str]:
    """The place that a people could be of, and the people of a place."""
    return {
        root + other
        for endings, others in ((_OF_A_PLACE, _OF_A_PEOPLE), (_OF_A_PEOPLE, _OF_A_PLACE))
        for ending in endings
        if word.endswith(ending) and len(root := word.removesuffix(ending)) >= _SHORTEST_ROOT
        for other in others
    }


def _acronyms(run: str, *, whole: bool = False) -> set[str]:
    """Of a run of capitalised words and, unless only the `whole` counts, of each stretch of it."""
    capitals = "".join(re.findall(r"\b[A-Z]", run))
    found = {capitals, "".join(re.findall(r"\b(?!and|the)\w", run)).upper()}  # SEC, DOJ
    if not whole:
        lengths = range(2, _LONGEST_ACRONYM + 1)
        found |= {capitals[at : at + length] for at in range(len(capitals)) for length in lengths}
    return {acronym for acronym in found if len(acronym) > 1}


def _has_phrase(text: str, phrase: str) -> bool:
    return phrase in text and bool(
        re.search(rf"(?<!{ALNUM}){re.escape(phrase)}s?(?!{ALNUM})", text)
    )


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word


def _plain(text: str) -> str:
    """Without accents, which publishers keep or drop as they please."""
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def _is_listed(word: str) -> bool:
    return f" {word} " in _common_words()


@cache
def _common_words() -> str:
    """English words that are not also names. NOTICE says where they are from.

    As a set they would take 6 MB, and few words are ever looked up.
    """
    packed = files(__package__).joinpath("common_words.txt.gz").read_bytes()
    return " " + gzip.decompress(packed).decode().strip().replace("\n", " ") + " "
