"""Who did what to whom: two names must not change places around a verb."""

import re
from collections.abc import Iterator

from signalforge_shared.rules.meaning.comparison import Comparison, Problem, word_class
from signalforge_shared.text import names, sentences, words

_MOST_BETWEEN = 4  # words
# With one of these, either order of the two names may mean the same.
_EITHER_WAY = word_class(r"by|from|with|and|or|is|are|was|were|been|joins?|joined|met|meets?")
_VERB = re.compile(r" (?:(?:has|have|had|will) )?[a-z]{2,}(?:s|ed)\b| (?:took|beat|won|bought|sold|told) ")


def problems(compared: Comparison) -> Iterator[Problem]:
    if compared.is_translated:
        return
    in_order = {
        (first, second)
        for sentence in sentences.split(compared.source)
        for first, second, _ in _pairs(sentence.text)
    }
    for doer, other, between in _pairs(compared.sentence):
        is_direct = _VERB.match(between) and len(between.split()) <= _MOST_BETWEEN
        if not is_direct or _EITHER_WAY.search(between) or (doer, other) in in_order:
            continue
        for first, second, theirs in _pairs(compared.passage):
            if (first, second) == (other, doer) and _VERB.match(theirs):
                if not _EITHER_WAY.search(theirs):
                    yield "swapped_roles", "The quote has these names the other way round."


def _pairs(text: str) -> Iterator[tuple[str, str, str]]:
    """Each name with each later one, by their last words, and the text between them."""
    found = names.find(text)
    for place, first in enumerate(found):
        for second in found[place + 1 :]:
            one, other = (words.stem(name.text.split()[-1]) for name in (first, second))
            yield one, other, text[first.end : second.start]
