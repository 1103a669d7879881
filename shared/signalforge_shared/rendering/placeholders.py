"""Filling the `{{fact id}}` places of a sentence."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from signalforge_shared.domain.briefs import PlacedFact
from signalforge_shared.domain.facts import Fact
from signalforge_shared.text import names, quantities
from signalforge_shared.text.words import HAN

GAP = "[?]"

_PLACEHOLDER = re.compile(r"\{\{([\w.:-]{1,64})\}\}", re.ASCII)
_HAN = re.compile(f"[{HAN}]")
_NUMBER_WORD = re.compile("[A-Z][a-z]+(?:-[a-z]+)?")
_CAPITALISED_SCALE = re.compile(r"(?<=\d )(?:[MB]illion|Trillion|Percent)\b")
_ENGLISH_WORD = re.compile(r"(?<![\dA-Za-z])[A-Za-z][a-z]{2,}")

_ENGLISH_SCALES = ((10**12, " trillion"), (10**9, " billion"), (10**6, " million"))
_CHINESE_SCALES = ((10**12, "兆"), (10**8, "億"), (10**4, "萬"))
_ENGLISH_UNITS = {"%": "{}%", "USD": "US${}", "TWD": "NT${}", "EUR": "€{}", "GBP": "£{}"}
_CHINESE_UNITS = {
    "%": "{}%",
    "USD": "{}美元",
    "TWD": "新台幣{}元",
    "EUR": "{}歐元",
    "GBP": "{}英鎊",
}
_CHINESE_UNITS |= {"times": "{}倍", "percentage points": "{}個百分點", "basis points": "{}個基點"}


@dataclass(frozen=True)
class Filled:
    text: str
    facts: tuple[PlacedFact, ...]

    def after(self, opening: str) -> "Filled":
        shift = len(opening)
        moved = (
            place.model_copy(update={"start": place.start + shift, "end": place.end + shift})
            for place in self.facts
        )
        return Filled(opening + self.text, tuple(moved))


def of(fact_id: str) -> str:
    return "{{" + fact_id + "}}"


def has_stray_braces(template: str) -> bool:
    rest = _PLACEHOLDER.sub("", template)
    return "{{" in rest or "}}" in rest


def fill(template: str, facts: Mapping[str, Fact]) -> Filled:
    """Look each fact up. One that is missing leaves a gap that the reader can see."""
    in_chinese = bool(_HAN.search(template))
    is_a_title = names.is_title_case(template)
    text, *rest = _PLACEHOLDER.split(template)
    placed = []
    for fact_id, after in zip(rest[::2], rest[1::2], strict=True):
        fact = facts.get(fact_id)
        number = _in_case(_shown(fact, in_chinese), text, after) if fact else GAP
        if not is_a_title:  # as the source's "$7.8 Billion" may be
            number = _CAPITALISED_SCALE.sub(lambda word: word[0].lower(), number)
        end = len(text) + len(number)
        placed.append(PlacedFact(fact_id=fact_id, start=len(text), end=end, fact=fact))
        text += number + after
    return Filled(text, tuple(placed))


def _shown(fact: Fact, in_chinese: bool) -> str:
    """As the source wrote it, unless the sentence is a translation: "$5 billion" is 50億美元."""
    written = fact.text.raw
    if not (_ENGLISH_WORD if in_chinese else _HAN).search(written):
        return written
    read = quantities.find(written)
    if not read or read[0].text != written or read[0].value != fact.value:
        return written
    number = _scaled(fact.value, _CHINESE_SCALES if in_chinese else _ENGLISH_SCALES)
    if written.rstrip("元")[-1] in "多餘":
        number += "+"
    # Read alone, a fact has only the unit that is part of it. A counted noun is the editor's to
    # translate, and a bare 元 does not say which country's it is.
    unit = read[0].unit
    if unit in ("", "元"):
        return number + unit
    units = _CHINESE_UNITS if in_chinese else _ENGLISH_UNITS
    return units.get(unit, "{} " + unit).format(number)


def _in_case(number: str, before: str, after: str) -> str:
    """A source's "Six" may have opened its sentence, and stand in the middle of this one."""
    is_amid_prose = re.search(r"\b[a-z]+,? $", before) and re.match(" [a-z]", after)
    return number.lower() if is_amid_prose and _NUMBER_WORD.fullmatch(number) else number


def _scaled(value: Decimal, scales: tuple[tuple[int, str], ...]) -> str:
    size, word = next(((size, word) for size, word in scales if abs(value) >= size), (1, ""))
    return f"{(value / size).normalize():,f}{word}"
