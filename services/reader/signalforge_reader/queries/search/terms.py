"""A query's terms: its words, and its pairs of Chinese characters, each as a Postgres tsquery."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from signalforge_shared.database.connections import Database
from signalforge_shared.text.words import ALNUM, FUNCTION_WORDS, HAN

# A word runs on through the marks inside "Wi-Fi", "Reddit's" and "17.1", through its accents, and
# through the signs that end "C++" and "F#".
_WORD = rf"{ALNUM}+(?:[-\u2010\u2011.&'’\u0300-\u036f]+{ALNUM}+)*(?:\+\+|#)?"
_PIECE = re.compile(rf"(?P<chinese>[{HAN}]+)|{_WORD}")
_IDENTIFIER = re.compile(r"[A-Za-z]+(?:-\w+){2,}")
_UNIFIED_IDEOGRAPHS = range(0x3400, 0xA000)
_LONGEST_ACRONYM = 5  # as search_lexemes has it


@dataclass(frozen=True)
class Term:
    typed: str
    start: int
    """Its place in the query."""
    tsquery: str

    @property
    def is_identifier(self) -> bool:
        """Such as a CVE's number, of which a near miss is a different thing altogether."""
        return bool(_IDENTIFIER.fullmatch(self.typed) and re.search(r"\d", self.typed))

    @property
    def may_be_misspelt(self) -> bool:
        return self.typed.isalpha() and len(self.typed) > 2


async def of(database: Database, query: str) -> list[Term]:
    """Words such as "the" make no term, unless they are all there is: "who" is then the WHO."""
    pieces = list(_PIECE.finditer(query))
    words = [piece for piece in pieces if not piece["chinese"]]
    stems = await tsqueries(database, [word[0] for word in words])
    terms = [term for piece in pieces if piece["chinese"] for term in _pairs(piece)]
    for word, stem in zip(words, stems, strict=True):
        letters = word[0].replace(".", "")
        if letters.isupper() and letters.lower() in FUNCTION_WORDS and _fits_an_acronym(letters):
            terms.append(Term(word[0], word.start(), letters))
        elif stem:
            terms.append(Term(word[0], word.start(), stem))
    if not terms:
        terms = [Term(w[0], w.start(), w[0].upper()) for w in words if _fits_an_acronym(w[0])]
    return sorted(terms, key=lambda term: term.start)


async def tsqueries(database: Database, words: Sequence[str]) -> list[str]:
    """Each word's stem, or "" for a stop word. "Wi-Fi" is its two parts in a row, or "wifi"."""
    rows = await database.fetch(
        """
        SELECT (
            phraseto_tsquery('english', search_spaced(word))
            || plainto_tsquery('english', search_joined(word))
        )::text
        FROM unnest($1::text[]) WITH ORDINALITY typed (word, place) ORDER BY place
        """,
        words,
    )
    return [row[0] for row in rows]


def all_of(tsqueries: Iterable[str]) -> str:
    return " & ".join(f"({each})" for each in tsqueries)


def any_of(tsqueries: Iterable[str]) -> str:
    return " | ".join(f"({each})" for each in tsqueries)


def missing(query: str, terms: Sequence[Term], found: Sequence[bool]) -> list[str]:
    """The parts of the query that a story lacks.

    A pair of characters may straddle two Chinese words. It is not missed if both of them are found.
    """
    places: dict[bool, set[int]] = {True: set(), False: set()}
    for term, is_found in zip(terms, found, strict=True):
        places[is_found].update(range(term.start, term.start + len(term.typed)))
    lacking = places[False] - places[True]
    runs = groupby(range(len(query)), key=lacking.__contains__)
    return ["".join(query[at] for at in run) for is_lacking, run in runs if is_lacking]


def _fits_an_acronym(word: str) -> bool:
    return word.isascii() and word.isalpha() and 1 < len(word) <= _LONGEST_ACRONYM


def _pairs(run: re.Match[str]) -> Iterator[Term]:
    """Chinese has no spaces, and most of its words are two characters long."""
    for at in range(max(len(run[0]) - 1, 1)):
        pair = run[0][at : at + 2]
        forms = (any_of(_forms().get(character, character)) for character in pair)
        yield Term(pair, run.start() + at, " <-> ".join(f"({each})" for each in forms))


@cache
def _forms() -> dict[str, str]:
    """For each character that has several forms, all that share its simplified one.

    Converting the query whole would not do: 台积电 becomes 臺積電, which Taiwan writes 台積電.
    """
    from opencc import OpenCC  # its dictionaries are loaded only once someone searches in Chinese

    characters = [chr(point) for point in _UNIFIED_IDEOGRAPHS]
    simplified = OpenCC("tw2s").convert("\n".join(characters)).split("\n")
    families: defaultdict[str, set[str]] = defaultdict(set)
    for character, simple in zip(characters, simplified, strict=True):
        families[simple] |= {character, simple}
    return {
        character: "".join(sorted(families[simple]))
        for character, simple in zip(characters, simplified, strict=True)
        if len(families[simple]) > 1
    }
