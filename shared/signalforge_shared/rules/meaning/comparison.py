"""A sentence beside what it cites, and the clauses and terms by which the rules compare them."""

import re
from dataclasses import dataclass
from functools import cached_property

from signalforge_shared.text import words
from signalforge_shared.text.words import ALNUM, FUNCTION_WORDS, HAN

Problem = tuple[str, str]  # a fault's code and message

_CLAUSE_END = re.compile(
    r"[;:()\n—–，。；：！？（）]|,(?!\d)|(?<![A-Z])[.!?](?=\s|$|[\"”’])| - "
    r"|(?=\b(?:but|while|whereas|although|though|because|after|despite|amid|until|since)\b)"
)
_LONGEST_CLAUSE = 200  # characters
_UNIT = re.compile(f"{ALNUM}+|[{HAN}]{{1,2}}")


@dataclass(frozen=True)
class Comparison:
    sentence: str
    passage: str
    """The whole sentences that it quotes."""
    source: str
    """All of the items that it cites."""

    @cached_property
    def is_translated(self) -> bool:
        """Then the two share no words, and only the classes of words can be compared."""
        return has_chinese(self.sentence) != has_chinese(self.passage)

    @cached_property
    def title(self) -> str:
        """Of the first item that it cites."""
        return self.source.partition("\n")[0]

    @cached_property
    def has_several_quotes(self) -> bool:
        """Then it sums them up, and may share many words with a part of one that it does not tell."""
        return "\n" in self.passage

    @cached_property
    def terms(self) -> frozenset[str]:
        return words.terms(self.sentence)


def word_class(english: str, chinese: str = "") -> re.Pattern[str]:
    """A pattern for whole English words in any case, and for Chinese ones."""
    return re.compile(rf"(?<![A-Za-z])(?:{english})(?![A-Za-z])|{chinese or '(?!)'}", re.IGNORECASE)


def has_chinese(text: str) -> bool:
    return bool(re.search(f"[{HAN}]{{4}}", text))


def clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(text) if clause.strip()]


def clause_around(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands before a stretch of text in its clause, and what after."""
    before, after = text[max(0, start - _LONGEST_CLAUSE) : start], text[end : end + _LONGEST_CLAUSE]
    return _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after, maxsplit=1)[0]


def governed(marker: re.Match[str], reach: int) -> str:
    """The text after a marker, to the end of its clause or for `reach` content words."""
    rest = _CLAUSE_END.split(marker.string[marker.end() :], maxsplit=1)[0]
    content = [word for word in _UNIT.finditer(rest) if word.group().lower() not in FUNCTION_WORDS]
    return rest[: content[reach - 1].end()] if len(content) > reach else rest


def only_under(marker: re.Match[str], reach: int) -> frozenset[str]:
    """The terms that a marker governs, and that its text does not also have outside its reach."""
    text, inside = marker.string, governed(marker, reach)
    outside = f"{text[: marker.start()]} {text[marker.end() + len(inside) :]}"
    return words.terms(inside) - words.terms(outside)
