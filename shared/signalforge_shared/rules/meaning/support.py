"""A sentence must be about what its quote is about, and add no clause of its own."""

import re
from collections.abc import Iterator

from signalforge_shared.rules.meaning.comparison import Comparison, Problem, clauses, word_class
from signalforge_shared.text import words

_LEAST_FROM_QUOTE = 0.12  # of a sentence's terms
# Chinese terms are overlapping pairs of characters, so one changed character spoils two.
_LEAST_FROM_A_CHINESE_QUOTE = 0.06
# So that "encrypt" meets "encryption", and "disappeared" "disappearance".
_ROOT = 5

_CIRCUMSTANCE = word_class(
    r"after|because|following|amid|due to|citing|prompting|despite|thanks to|in response to"
)
_CAPITALISED = re.compile(r"\b[A-Z]\w*")
_FEWEST_IN_A_CIRCUMSTANCE = 2
_FEWEST_IN_A_CLAUSE = 6
_FEWEST_IN_A_CHINESE_CLAUSE = 10  # pairs of characters
_SHOWN = 60


def problems(compared: Comparison) -> Iterator[Problem]:
    if compared.is_translated:
        return
    said = _roots(compared.sentence)
    least = (
        _LEAST_FROM_A_CHINESE_QUOTE if words.is_chinese(compared.sentence) else _LEAST_FROM_QUOTE
    )
    if words.share(said, _roots(compared.passage)) < least:
        yield "unsupported", "The quote is about something else. Quote what the sentence rests on."
    known = _roots(compared.source)
    for clause in clauses(compared.sentence):
        circumstance = _CIRCUMSTANCE.search(clause)
        added = clause[circumstance.end() :] if circumstance else clause
        fewest = _FEWEST_IN_A_CIRCUMSTANCE if circumstance else _FEWEST_IN_A_CLAUSE
        if words.is_chinese(clause):
            fewest = _FEWEST_IN_A_CHINESE_CLAUSE
        # A name in another form is for the rule on names to judge.
        is_long = len(_roots(_CAPITALISED.sub("", added))) >= fewest
        if is_long and _roots(added).isdisjoint(known):
            yield (
                "unsupported",
                f'Nothing in the source resembles "{added.strip()[:_SHOWN]}". Keep closer to its '
                "words, or cite the passage that says so.",
            )


def _roots(text: str) -> frozenset[str]:
    return frozenset(term[:_ROOT] for term in words.terms(text))
