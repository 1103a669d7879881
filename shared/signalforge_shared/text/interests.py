"""Whether a text is about one of the user's interests, and what that is worth."""

import re
from collections.abc import Sequence

from signalforge_shared.config.settings import Interest
from signalforge_shared.text import words
from signalforge_shared.text.words import ALNUM

_POINTS_A_WEIGHT = 1.5  # a point is what doubling the number of publishers earns


def matches(interest: Interest, text: str) -> bool:
    """A keyword counts as a whole word, and the topic if all of its words are there."""
    for keyword in filter(None, map(str.strip, interest.keywords)):
        # A short keyword in capitals, such as "US" or "AI", is told from the word by its case.
        flags = re.NOFLAG if keyword.isupper() and len(keyword) <= 3 else re.IGNORECASE
        edge = "" if words.is_chinese(keyword) else ALNUM
        before, after = (f"(?<!{edge})", f"s?(?!{edge})") if edge else ("", "")
        if re.search(before + re.escape(keyword) + after, text, flags):
            return True
    topic = words.terms(interest.topic)
    return bool(topic) and topic <= words.terms(text)


def points(text: str, interests: Sequence[Interest]) -> tuple[float, str | None]:
    """What the strongest liking and the strongest dislike add to a story's rank, and that liking."""
    matched = [each for each in interests if matches(each, text)]
    weights = [0, *(each.weight for each in matched)]
    total = _POINTS_A_WEIGHT * (max(weights) + min(weights))
    return total, max(matched, key=lambda each: each.weight).topic if total > 0 else None
