"""Whether a text names one of the user's interests, terms or topics."""

import re
from collections.abc import Iterable

from signalforge_shared.config.settings import Interest
from signalforge_shared.text import words
from signalforge_shared.text.words import ALNUM, FUNCTION_WORDS

POINTS_A_WEIGHT = 5.0  # ten publishers instead of one earn a story about 1 point

_LONGEST_ACRONYM = 3


def has_term(text: str, term: str) -> bool:
    """As a whole word or phrase, or its plural."""
    flags = re.NOFLAG if _is_acronym(term) else re.IGNORECASE
    edge = "" if words.is_chinese(term) else ALNUM
    before, after = (f"(?<!{edge})", f"s?(?!{edge})") if edge else ("", "")
    return bool(re.search(before + re.escape(term) + after, text, flags))


def first_term(text: str, terms: Iterable[str]) -> str | None:
    return next(
        (each for each in filter(None, map(str.strip, terms)) if has_term(text, each)), None
    )


def has_topic(text: str, topic: str) -> bool:
    """A topic of several words counts in any order, if all of them are there."""
    return has_term(text, topic) or (len(_words_of(topic)) > 1 and _has_each_word(text, topic))


def matches(interest: Interest, text: str) -> bool:
    """A keyword counts as a whole word, and the topic if all of its words are there."""
    return bool(first_term(text, interest.keywords)) or _has_each_word(text, interest.topic)


def _has_each_word(text: str, topic: str) -> bool:
    """An ordinary word may be inflected. "C++" and "IT" are nothing without their exact spelling."""
    wanted, terms = _words_of(topic), words.terms(text)
    return bool(wanted) and all(
        words.terms(word) <= terms
        if word.isalnum() and not _is_acronym(word)
        else has_term(text, word)
        for word in wanted
    )


def _words_of(topic: str) -> list[str]:
    spaced = re.findall(r"[^\s,;:/&()、，-]+", topic)
    return [word for word in spaced if _is_acronym(word) or word.lower() not in FUNCTION_WORDS]


def _is_acronym(term: str) -> bool:
    """A short term in capitals, such as "US" or "AI", is told from the word by its case."""
    return term.isupper() and len(term) <= _LONGEST_ACRONYM
