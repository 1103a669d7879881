"""The rules for all that an editor writes: no link, and no number, name or date of its own."""

import re
from collections.abc import Iterator

from signalforge_shared.rendering.placeholders import Filled
from signalforge_shared.rules.evidence import Reading
from signalforge_shared.text import dates, names, quantities, words
from signalforge_shared.text.words import ALNUM, HAN, LETTER

Problem = tuple[str, str]  # a fault's code and message

LINK = re.compile(
    r"(?i:\b(?:[a-z]{2,12}://|www\.|mailto:|javascript:|data:\w+/))\S*"
    r"|\]\(|[\w.+-]{1,64}@[\w-]{1,63}\.[a-z]{2,}|[a-z0-9-]\.(?!js\b)[a-z]{2,12}/[a-z0-9?#]\S*",
    re.ASCII,
)
_DOMAIN = re.compile(r"\b[\w-]{2,63}(?:\.[a-z]{2,12})+\b", re.ASCII)
# Marks and invisible characters stay inside their word, where they could disguise "fi\u200bve".
_INSIDE = rf"(?:{ALNUM}|[\u00ad\u0300-\u036f\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff])"
_TOKEN = re.compile(rf"{_INSIDE}+(?:[.,](?=\d){_INSIDE}+)*")
_OWNER = re.compile(rf"{LETTER}{ALNUM}*[ -]$")
_HAN = re.compile(f"[{HAN}]")
_EVERYDAY_ACRONYMS = frozenset({"AI", "API", "CEO", "CFO", "CPU", "CTO", "GPU", "IPO", "PC", "TV"})


def problems(filled: Filled, source: Reading) -> Iterator[Problem]:
    """Checks the sentence as it will be read, with its facts filled in."""
    text = filled.text
    if LINK.search(text) or not all(map(source.spells, _DOMAIN.findall(text))):
        yield "link", "Remove the address. Code adds the links to a story's sources."
        return
    typed = [each for each in quantities.find(text) if not _is_a_fact(each, filled)]
    for quantity in typed:
        yield (
            "typed_number",
            f'"{quantity.text}" is a typed number. Write a fact as {{{{id}}}}, with no unit or '
            "scale added, or leave the number out. Analysis holds no number.",
        )
    written = dates.find(text)
    for date in written:
        if not any(date.follows_from(known) for known in source.dates):
            yield "unknown_date", f'The date "{date.text}" is not in the source. Leave it out.'
    settled = [(each.start, each.end) for each in (*typed, *written)]
    settled += [(place.start, place.end) for place in filled.facts]
    for name in dict.fromkeys(_unknown_names(text, source, settled)):
        yield (
            "unknown_name",
            f'"{name[:40]}" is not in the source. Spell names as the source does, or cite one '
            "that has it. If it is an ordinary word, use another or do not capitalise it.",
        )


def _is_a_fact(quantity: quantities.Quantity, filled: Filled) -> bool:
    """Words around a fact must not change it, as "{{id}} million" and "{{id}}%" would."""
    for place in filled.facts:
        if place.start <= quantity.start and quantity.end <= place.end:
            return True
        if place.fact and quantity.start <= place.start and place.end <= quantity.end:
            return (quantity.value, quantity.unit) == (place.fact.value, place.fact.unit)
    return False


def _unknown_names(text: str, source: Reading, settled: list[tuple[int, int]]) -> Iterator[str]:
    def is_settled(start: int, end: int) -> bool:
        return any(first <= start and end <= last for first, last in settled)

    # A numeral that is neither a quantity nor a date can only be part of a name.
    for token in _TOKEN.finditer(text):
        word = token.group()
        if not (word.isascii() and word.isalpha()) and not is_settled(*token.span()):
            owner = _OWNER.search(text, max(0, token.start() - 30), token.start())
            name = owner.group() + word if owner and word[0].isdigit() else word
            if not source.spells(word if any(map(str.isalpha, word)) else name):
                yield name

    into_english = source.is_chinese and not _HAN.search(text)
    for part in names.parts(text):
        translated = not source.is_chinese if words.is_chinese(part.text) else into_english
        if translated and not any(map(str.isdigit, part.text)):
            continue
        if part.text.removesuffix("s") in _EVERYDAY_ACRONYMS or is_settled(part.start, part.end):
            continue
        if not source.names(part.text):
            yield part.text
