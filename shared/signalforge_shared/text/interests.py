"""Whether a text names one of the user's interests, terms or topics."""

import re
from collections.abc import Iterable

from signalforge_shared.config.settings import Interest
from signalforge_shared.text import words
from signalforge_shared.text.words import ALNUM

POINTS_A_WEIGHT = 3.5  # ten publishers instead of one earn a story about 1 point

_LONGEST_ACRONYM = 3


def has_term(text: str, term: str) -> bool:
    """As a whole word or phrase, or its plural."""
    # A short term in capitals, such as "US" or "AI", is told from the word by its case.
    flags = re.NOFLAG if term.isupper() and len(term) <= _LONGEST_ACRONYM else re.IGNORECASE
    edge = "" if words.is_chinese(term) else ALNUM
    before, after = (f"(?<!{edge})", f"s?(?!{edge})") if edge else ("", "")
    return bool(re.search(before + re.escape(term) + after, text, flags))


def first_term(text: str, terms: Iterable[str]) -> str | None:
    return next(
        (each for each in filter(None, map(str.strip, terms)) if has_term(text, each)), None
    )


def has_topic(text: str, topic: str) -> bool:
    """A topic of several words counts in any order, if all of them are there."""
    wanted = words.terms(topic)
    is_phrase = len(topic.split()) > 1 and len(wanted) > 1
    return has_term(text, topic) or (is_phrase and wanted <= words.terms(text))


def matches(interest: Interest, text: str) -> bool:
    """A keyword counts as a whole word, and the topic if all of its words are there."""
    topic = words.terms(interest.topic)
    return bool(first_term(text, interest.keywords)) or (bool(topic) and topic <= words.terms(text))
