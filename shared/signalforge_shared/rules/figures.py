"""A fact in a sentence must count what it counts in its source, and keep its bound."""

import re
from collections.abc import Iterator

from signalforge_shared.domain.briefs import PlacedFact
from signalforge_shared.domain.facts import Fact
from signalforge_shared.rules.evidence import Reading
from signalforge_shared.rules.prose import Problem
from signalforge_shared.text import quantities, units, words

_AT_LEAST = re.compile(
    r"(?:(?<!no )(?<!not )more than|\bover|at least|upwards of|超過|逾|至少) ?$", re.IGNORECASE
)
_AT_MOST = re.compile(
    r"(?:(?<!no )(?:less|fewer) than|\bunder|nearly|almost|up to|at most|不到|不足|最多|近) ?$",
    re.IGNORECASE,
)
_LONGEST_BOUND = 16  # characters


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
    # A number with no words of its own may share another's, as in "three or four days".
    if not _stems_after(source.wording, source_end):
        return True
    return not any(said & _stems_after(source.wording, each.end) for each in source.quantities)


def _stems_after(text: str, end: int) -> set[str]:
    return set(map(words.stem, units.words_after(text, end)))
