"""A fact in a sentence must count what it counts in its source, and keep its part in the news."""

import re
from collections.abc import Callable, Iterator

from signalforge_shared.domain.briefs import PlacedFact
from signalforge_shared.domain.facts import Fact
from signalforge_shared.rules.evidence import Reading
from signalforge_shared.rules.meaning.comparison import Problem, clause_around
from signalforge_shared.rules.meaning.opposites import FALLS, RISES
from signalforge_shared.text import quantities, units, words

_AT_LEAST = re.compile(
    r"(?:(?<!no )(?<!not )more than|\bover|at least|upwards of|超過|逾|至少) ?$", re.IGNORECASE
)
_AT_MOST = re.compile(
    r"(?:(?<!no )(?:less|fewer) than|\bunder|nearly|almost|up to|at most|不到|不足|最多|近) ?$",
    re.IGNORECASE,
)
_LONGEST_BOUND = 16  # characters

_PERIOD = re.compile(
    r"(?:\b(?:an?|per|each|every) |/ ?)(hour|day|week|month|year)\b(?! (?:ago|earlier|later|after))"
    r"|\b(hourly|daily|weekly|monthly|yearly|annual(?:ly)?)\b|[每單](小時|天|日|週|月|年)",
    re.IGNORECASE,
)
_OF_A_PERIOD = {"daily": "day", "annual": "year", "annually": "year", "月": "month"}
# In a rise or a fall, the last word before a number says which of the three it is.
_NEARLY = r"(?:(?:about|around|roughly|nearly|almost|over|just|an?) |[約近逾了])* ?$"
_STEPS = {
    "start": re.compile(rf"(?:\bfrom |[由從自](?:現行|原本|目前)?的?){_NEARLY}"),
    "end": re.compile(rf"(?:(?<!\bup )\bto |[至到]){_NEARLY}"),
    "size": re.compile(rf"(?:\bby |(?:{RISES.pattern}|{FALLS.pattern})[加少]? ?){_NEARLY}"),
}
_SHORTEST_GAP = len(", and ") + 1
_SHORT_CLAUSE = 2  # terms
_SENTENCE_END = re.compile(r"[.!?][\"”’]?\s|[。\n]")
_AND = re.compile(r"\band\b|[、及與]")


def problems(sentence: str, place: PlacedFact, fact: Fact, source: Reading) -> Iterator[Problem]:
    if not fact.span:
        return
    start, end = fact.span
    number = fact.text.raw
    if _bound(sentence, place.start) * _bound(source.wording, start) < 0:
        yield "changed_bound", f'The source has "{number}" as the opposite limit.'
    # A currency, percent sign or symbol is part of the fact, and is filled in with it.
    has_own_unit = any(each.unit for each in quantities.find(number))
    if not has_own_unit and not _counts_alike(sentence, place.end, fact, source, end):
        yield "changed_unit", f'In the source, "{number}" counts something else.'
    mine = clause_around(sentence, place.start, place.end)
    same = [each for each in source.quantities if each.value == fact.value]
    theirs = [clause_around(source.wording, each.start, each.end) for each in same]
    if period := _other_than_mine(_period, mine, theirs):
        yield "changed_unit", f'In the source, "{number}" is by the {period}.'
    if step := _other_than_mine(_step, mine, theirs):
        yield "changed_bound", f'In the source, "{number}" is the {step} of the change.'
    if rival := _rival(mine, theirs, fact, source):
        yield "swapped_numbers", f'The source says this of "{rival}", and not of "{number}".'


Clause = tuple[str, str]
"""What stands before a number in its clause, and what after."""


def _other_than_mine(
    read: Callable[[Clause], str | None], mine: Clause, theirs: list[Clause]
) -> str | None:
    """What the source makes of a number, if both say and it is nowhere what the sentence does."""
    said, told = read(mine), list(filter(None, map(read, theirs)))
    return told[0] if said and told and said not in told else None


def _period(clause: Clause) -> str | None:
    """Of a rate: "month" for "$5 a month" and for "a monthly fee of $5"."""
    before, after = clause
    found = _PERIOD.search(_AND.split(after)[0]) or _PERIOD.search(_AND.split(before)[-1])
    if not found:
        return None
    word = found[found.lastindex or 0].lower()
    return units.measuring(_OF_A_PERIOD.get(word, word.removesuffix("ly")))


def _step(clause: Clause) -> str | None:
    if not any(moves.search(" ".join(clause)) for moves in (RISES, FALLS)):
        return None
    return next((step for step, words in _STEPS.items() if words.search(clause[0])), None)


def _rival(mine: Clause, theirs: list[Clause], fact: Fact, source: Reading) -> str | None:
    """A like number of the same sentence, if the words around this one go with that in the source."""
    assert fact.span
    said, own = _terms_beside(mine), frozenset[str]().union(*map(_terms_beside, theirs))
    for other in source.quantities:
        if other.value == fact.value or not _is_like(other.unit, fact.unit):
            continue
        if other.text in _beside(mine):  # in "a vote of 499 to 28", the words go with both
            continue
        between = source.wording[min(fact.span[1], other.end) : max(fact.span[0], other.start)]
        # The numbers of a list or a range have their words in common.
        if len(between) < _SHORTEST_GAP or _SENTENCE_END.search(between):
            continue
        clause = clause_around(source.wording, other.start, other.end)
        # In "1 dead and 22 injured", the very next word settles which is which.
        word = _next_word(mine)
        if words.terms(word) and word != _next_word(clause) and word in map(_next_word, theirs):
            continue
        its = _terms_beside(clause)
        for_other, for_own = len(said & its - own), len(said & own - its)
        # One word in common with a long clause may be chance.
        is_telling = for_other > 1 or len(its - own) <= _SHORT_CLAUSE
        if is_telling and for_other > 2 * for_own:
            return other.text
    return None


def _next_word(clause: Clause) -> str:
    return clause[1].lower().strip().partition(" ")[0]


def _is_like(unit: str, other: str) -> bool:
    """Of "31 people" and "seven", the second leaves its unit unsaid."""
    return unit == other or ("" in (unit, other) and (unit or other).islower())


def _beside(clause: Clause) -> str:
    before, after = clause
    return f"{_AND.split(before)[-1]} {_AND.split(after)[0]}"


def _terms_beside(clause: Clause) -> frozenset[str]:
    return frozenset(term for term in words.terms(_beside(clause)) if not term.isdecimal())


def _bound(text: str, start: int) -> int:
    """1 if the number here is a lower limit, -1 if an upper one, and otherwise 0."""
    before = text[max(0, start - _LONGEST_BOUND) : start]
    return bool(_AT_LEAST.search(before)) - bool(_AT_MOST.search(before))


def _counts_alike(sentence: str, end: int, fact: Fact, source: Reading, source_end: int) -> bool:
    """Flaws may be called vulnerabilities, but not hours, nor what another number counts."""
    singular = fact.value == 1
    mine = units.counted(sentence, end, singular=singular)
    theirs = units.counted(source.wording, source_end, singular=singular)
    if mine and theirs and units.measuring(mine) != units.measuring(theirs):
        return False
    said = _stems_after(sentence, end)
    same = [each for each in source.quantities if each.value == fact.value]
    if any(said & _stems_after(source.wording, each.end) for each in same):
        return True
    # A number with no noun of its own may share another's, as in "three or four days".
    if not theirs:
        return True
    return not any(said & _stems_after(source.wording, each.end) for each in source.quantities)


def _stems_after(text: str, end: int) -> set[str]:
    return set(map(words.stem, units.words_after(text, end)))
