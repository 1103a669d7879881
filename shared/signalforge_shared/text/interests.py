"""Whether a text is about one of the user's interests."""

import re

from signalforge_shared.config.settings import Interest
from signalforge_shared.text import words
from signalforge_shared.text.words import ALNUM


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
