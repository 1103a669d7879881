"""A sentence must not give another place in a series than its quote does."""

import re
from collections.abc import Iterator

from signalforge_shared.rules.meaning.comparison import Comparison, Problem, word_class

_IN_WORDS = re.findall(r"\w+", "first second third fourth fifth sixth seventh eighth ninth tenth")
# After "a" or a number, as in "two-thirds", these words are fractions.
_ORDINAL = word_class(rf"(?<!\ba )(?<!-)(?:{'|'.join(_IN_WORDS)})|\d+(?:st|nd|rd|th)")
_QUARTER = re.compile(r"\bQ([1-4])\b")


def problems(compared: Comparison) -> Iterator[Problem]:
    quoted, known = _places(compared.passage), _places(compared.source)
    said = _places(compared.sentence)
    if quoted and quoted.keys().isdisjoint(said):
        for place in sorted(said.keys() - known.keys()):
            yield "typed_number", f'The source does not say "{said[place]}".'


def _places(text: str) -> dict[int, str]:
    """Each place, and how it is written."""
    found = {int(quarter[1]): quarter.group() for quarter in _QUARTER.finditer(text)}
    for word in map(str.lower, _ORDINAL.findall(text)):
        found[_IN_WORDS.index(word) + 1 if word.isalpha() else int(word[:-2])] = word
    return found
