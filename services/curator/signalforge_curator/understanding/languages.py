"""Whether an item is in English, which decides the models that read it."""

import re
from functools import cache

from signalforge_curator.understanding import appraisers, passages
from signalforge_curator.understanding.encoder import Tokenizer
from signalforge_shared.domain.items import Item

_OPENING = 300  # characters
_NOT_LATIN = re.compile(r"[^\W\d\x00-\u024f\u1e00-\u1eff]")
_PLAIN_WORD = re.compile(r"(?<![\w/.:-])[^\W\dA-Z_]{2,}(?![\w/:-])")  # no name, and no address

# English takes about one word piece a word, Spanish 1.7 and Polish 3.
_PIECES_IF_DECLARED = 1.3
_PIECES_IF_UNDECLARED = 1.7
_MARKS = 2  # the tokens that begin and end a text, which also steady the ratio of a short one


def is_latin(item: Item) -> bool:
    return is_latin_text(item.wording.raw[:200])


def is_latin_text(text: str) -> bool:
    return len(_NOT_LATIN.findall(text)) * 8 < len(text)


def is_english(item: Item) -> bool:
    """What matters is whether the English models can read it, so their own vocabulary decides.

    A feed's declared language is only a hint: many declare English whatever they carry.
    """
    if not is_latin(item):
        return False
    plain = _PLAIN_WORD.findall(passages.to_embed(item)[:_OPENING])
    (pieces,) = _vocabulary().ids([" ".join(plain)])
    declared = not (item.lang or "en").lower().startswith("en")
    limit = _PIECES_IF_DECLARED if declared else _PIECES_IF_UNDECLARED
    return len(pieces) / (len(plain) + _MARKS) <= limit


@cache
def _vocabulary() -> Tokenizer:
    """Every item passes through it, so it stays loaded while the models come and go."""
    return appraisers.tokenizer(longest=_OPENING)
