"""Changes of meaning that show in a sentence's words, in English and Chinese.

Each rule looks for one closed class of words, such as negations or hedges, and for the words that
it governs. Where a rule cannot tell, it lets the sentence pass.
"""

from collections.abc import Iterator, Sequence

from signalforge_shared.rules.meaning import (
    hedges,
    negation,
    opposites,
    ordinals,
    places,
    roles,
    scope,
    speech,
    support,
)
from signalforge_shared.rules.meaning.comparison import Comparison, Problem
from signalforge_shared.text import quotes

_RULES = (
    support.problems,
    negation.problems,
    opposites.problems,
    ordinals.problems,
    hedges.problems,
    scope.problems,
    speech.problems,
    roles.problems,
    places.problems,
)


def problems(sentence: str, passages: Sequence[str], source: str) -> Iterator[Problem]:
    """`passages` are the whole sentences that it quotes, and `source` all of the cited items."""
    if is_verbatim(sentence, passages):
        return
    comparison = Comparison(sentence, "\n".join(dict.fromkeys(passages)), source)
    for rule in _RULES:
        if problem := next(rule(comparison), None):
            yield problem


def is_verbatim(sentence: str, passages: Sequence[str]) -> bool:
    return any(_bare(sentence) == _bare(passage) for passage in passages)


def _bare(text: str) -> list[str]:
    return quotes.without_stray_spaces(text).rstrip(".。 ").lower().split()
