"""The kinds of happening that a text tells, and whether each has happened or is only in prospect."""

import itertools
import re
from functools import cache, lru_cache
from importlib.resources import files

from signalforge_shared.text import words

_WORD = re.compile(r"[a-z]+|[,;:.–—]")
_AHEAD = frozenset(
    [
        "to",
        "may",
        "might",
        "could",
        "would",
        "will",
        "should",
        "if",
        "plans",
        "plan",
        "planning",
        "imminent",
        "possible",
        "potential",
        "expected",
        "preparing",
        "prepares",
        "attempting",
        "near",
        "nears",
        "hopes",
        "ahead",
        "before",
        "no",
        "not",
    ]
)
_AHEAD_IN_CHINESE = re.compile("[將擬恐估若未不]|預計|最快|可能")
_REACH = 3  # words, or twice as many characters


@lru_cache(maxsize=8192)
def of(text: str) -> frozenset[str]:
    """A kind that has not happened yet ends with a question mark."""
    english, chinese = _kinds()
    found = set()
    tokens = _WORD.findall(text.lower())
    for at, (word, following) in enumerate(itertools.pairwise([*tokens, ""])):
        if kind := english.get(f"{word}_{following}") or english.get(words.stem(word)):
            clause = itertools.takewhile(str.isalpha, reversed(tokens[max(0, at - _REACH) : at]))
            found.add(kind + "?" * (not _AHEAD.isdisjoint(clause)))
    for word, kind in chinese.items() if not text.isascii() else ():
        if (at := text.find(word)) >= 0:
            found.add(
                kind + "?" * bool(_AHEAD_IN_CHINESE.search(text, max(0, at - 2 * _REACH), at))
            )
    return frozenset(found)


@cache
def _kinds() -> tuple[dict[str, str], dict[str, str]]:
    english, chinese = {}, {}
    for line in files(__package__).joinpath("happenings.txt").read_text("utf-8").splitlines():
        kind, _, listed = line.partition(": ")
        for word in listed.split() if not line.startswith("#") else ():
            if not word.isascii():
                chinese[word] = kind
            else:
                english[word if "_" in word else words.stem(word)] = kind
    return english, chinese
