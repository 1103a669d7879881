"""Words: which script they are in, which are ordinary English, and how two texts share them."""

import re
from functools import lru_cache
from importlib.resources import files

HAN = "\u3400-\u9fff\uf900-\ufaff"
# Python's \b and \w count Chinese characters as letters, so "約5%" has no boundary before the 5.
LETTER = rf"[^\W\d_{HAN}]"
ALNUM = rf"[^\W_{HAN}]"

_HAN_RUN = re.compile(f"[{HAN}]+")
_WORD = re.compile(f"{ALNUM}+")


def _listed(name: str) -> frozenset[str]:
    return frozenset(files(__package__).joinpath(name).read_text("utf-8").split())


FUNCTION_WORDS = _listed("function_words.txt")
_ORDINARY = FUNCTION_WORDS | _listed("ordinary_words.txt")
_ENDINGS = (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("s", ""), ("ly", ""))


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """A form that a word shares with its inflections: fire, fires, fired and firing give "fir"."""
    word = word.lower()
    for ending, replacement in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending) + replacement
            break
    while len(word) > 3 and (word[-1] == "e" or (word[-1] == word[-2] and word[-1].isalpha())):
        word = word[:-1]
    return word


_ORDINARY_STEMS = frozenset(stem(word) for word in _ORDINARY - FUNCTION_WORDS)


def is_ordinary(word: str) -> bool:
    """Whether a capital on this word is more likely to open a sentence than to mark a name."""
    return word.lower() in _ORDINARY or stem(word) in _ORDINARY_STEMS


def is_chinese(text: str) -> bool:
    """Whether Chinese carries the text. A Chinese character says about as much as three letters."""
    han = 0 if text.isascii() else sum(map(len, _HAN_RUN.findall(text)))
    return han > 0 and han * 3 > sum(map(len, _WORD.findall(text)))


def terms(text: str) -> frozenset[str]:
    """What a text is about: the stems of its content words, and its pairs of Chinese characters."""
    found = {stem(word) for word in _WORD.findall(text.lower()) if word not in FUNCTION_WORDS}
    for run in _HAN_RUN.findall(text):
        found.update(run[at : at + 2] for at in range(max(1, len(run) - 1)))
    return frozenset(found)


def share(part: frozenset[str], whole: frozenset[str]) -> float:
    """How much of `part` is in `whole`, from 0 to 1. Nothing is wholly within anything."""
    return len(part & whole) / len(part) if part else 1.0
