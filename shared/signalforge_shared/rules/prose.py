"""The rules for all that an editor writes: no link, and no number, name or date of its own."""

import re
from collections.abc import Iterator

from signalforge_shared.rendering.placeholders import Filled
from signalforge_shared.rules.evidence import Reading
from signalforge_shared.rules.meaning.comparison import Problem
from signalforge_shared.text import dates, names, quantities, units, words
from signalforge_shared.text.words import ALNUM, HAN, LETTER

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
_CAPITALISED_AMID_PROSE = re.compile(r"\b[a-z]+ (?:[A-Z]\w* )*([A-Z]\w* )$")
_PAIR = re.compile(
    r"(?i:\b(?:the|these|those) two\b)|[這該]兩|兩(?=[國方者地造]|家公司)|(?<![^，。])兩(?=人)"
)
_TWO = ("two", "兩")
_BOTH = re.compile(r"(?i:\b(?:both|pair|duo|twin)\b)|雙方")
_HAN = re.compile(f"[{HAN}]")
# These are common nouns, which a source may have spelt out.
_EVERYDAY_ACRONYMS = frozenset(
    re.findall(
        r"\w+", "AI API AR CEO CFO CPU CTO EV GDP GPS GPU ID IPO IT LLM OS PC RAM TV UI VPN VR"
    )
)


def problems(filled: Filled, source: Reading, story: Reading | None = None) -> Iterator[Problem]:
    """Checks the sentence as it will be read, with its facts filled in.

    A date or an amount must be in the cited `source`. A name may be anywhere in its `story`.
    """
    text, story = filled.text, story or source
    if LINK.search(text) or not all(map(story.spells, _DOMAIN.findall(text))):
        yield "link", "Remove the address. Code adds the links to a story's sources."
        return
    counted = quantities.find(text)
    for quantity in counted:
        is_prose = (
            _is_a_pair(quantity, text)
            or _says_both(quantity, source)
            or _ends_a_name(quantity, text, story)
            or _is_in_a_title_case_name(quantity, text, story)
            or any(quantity.text == str(date.year) for date in source.dates)  # "2024 models"
        )
        if not _is_a_fact(quantity, filled) and not is_prose:
            yield (
                "typed_number",
                f'"{quantity.text}" is a typed number. Write a fact as {{{{id}}}}, with no unit or '
                "scale added, or leave the number out. Analysis holds no number.",
            )
    for amount in quantities.find_vague(text):
        if not _is_of_that_size(amount, text, source):
            yield "typed_number", f'The source gives no amount of the size of "{amount.text}".'
    written = dates.find(text)
    for date in written:
        if not any(map(date.follows_from, source.dates)) and not source.spells(date.text):
            yield "unknown_date", f'The date "{date.text}" is not in the source. Leave it out.'
    settled = [(each.start, each.end) for each in (*counted, *written)]
    settled += [(place.start, place.end) for place in filled.facts]
    for name in dict.fromkeys(_unknown_names(text, story, source.is_chinese, settled)):
        yield (
            "unknown_name",
            f'"{name[:40]}" is not in the story\'s sources. Spell names as they do. If it is an '
            "ordinary word, use another or do not capitalise it.",
        )


def _is_a_fact(quantity: quantities.Quantity, filled: Filled) -> bool:
    """Words around a fact must not change it, as "{{id}} million" and "{{id}}%" would."""
    for place in filled.facts:
        if place.start <= quantity.start and quantity.end <= place.end:
            return True
        if place.fact and quantity.start <= place.start and place.end <= quantity.end:
            return (quantity.value, quantity.unit) == (place.fact.value, place.fact.unit)
    return False


def _is_a_pair(quantity: quantities.Quantity, text: str) -> bool:
    """ "The two companies" only points back, as "both" would."""
    points_back = any(pair.end() == quantity.end for pair in _PAIR.finditer(text))
    return points_back and not units.measuring(quantity.unit)


def _says_both(quantity: quantities.Quantity, source: Reading) -> bool:
    """ "Two firms" is fair for "both firms", unless the source counts that thing itself."""
    is_counted = any(each.unit == quantity.unit != "" for each in source.quantities)
    return quantity.text.lower() in _TWO and bool(_BOTH.search(source.wording)) and not is_counted


def _ends_a_name(quantity: quantities.Quantity, text: str, story: Reading) -> bool:
    """In "Windows 10 PCs" the number seems to count, but the sources show whose it is."""
    owner = _OWNER.search(text, max(0, quantity.start - 30), quantity.start)
    if not owner or not quantity.text.isdecimal():
        return False
    found = re.finditer(
        rf"{re.escape(owner.group())}({quantity.text})(?![\d%]|[.,]\d)", story.wording
    )
    return any(names.owns_number(story.wording, *match.span(1)) for match in found)


def _is_in_a_title_case_name(quantity: quantities.Quantity, text: str, story: Reading) -> bool:
    """A title's "Quantum System Two" looks like a count. Amid lower case, its capitals make it a name."""
    owner = _CAPITALISED_AMID_PROSE.search(text, max(0, quantity.start - 60), quantity.start)
    if not owner or quantity.unit or names.is_title_case(text):
        return False
    return bool(re.search(rf"{re.escape(owner[1] + quantity.text)}(?![\w%]|[.,]\d)", story.wording))


def _is_of_that_size(amount: quantities.Vague, text: str, source: Reading) -> bool:
    """ "Thousands" is fair for 8,000 and for "tens of thousands", but not for "hundreds"."""
    sizes = [each.magnitude for each in quantities.find_vague(source.wording)]
    end = amount.end + len(" of") if text.startswith(" of ", amount.end) else amount.end
    noun = units.counted(text, end)
    of_that_noun = [each for each in source.quantities if noun and each.unit == noun]
    sizes += [abs(each.value) for each in of_that_noun or source.quantities]
    # "Dozens" and 數十 are one size.
    # "Thousands" reaches up to a million, while "tens of thousands" ends where "hundreds of" begins.
    reach = 10 if " of " in amount.text else 1000
    return any(amount.magnitude * 5 / 6 <= size < amount.magnitude * reach for size in sizes)


def _is_its_only_number(name: str, number: str, source: Reading) -> bool:
    """ "Chrome 120" is fair for "version 120 of Chrome", unless the source has another Chrome."""
    owner = re.escape(name.removesuffix(number))
    is_counted = any(each.text == number and each.unit for each in source.quantities)
    return source.spells(number) and not is_counted and not re.search(rf"{owner}\d", source.wording)


def _unknown_names(
    text: str, source: Reading, from_chinese: bool, settled: list[tuple[int, int]]
) -> Iterator[str]:
    def is_settled(start: int, end: int) -> bool:
        return any(first <= start and end <= last for first, last in settled)

    # A numeral that is neither a quantity nor a date can only be part of a name.
    for token in _TOKEN.finditer(text):
        word = token.group()
        if not (word.isascii() and word.isalpha()) and not is_settled(*token.span()):
            owner = _OWNER.search(text, max(0, token.start() - 30), token.start())
            is_owned = owner and word[0].isdigit() and owner.group().lower() != "version "
            name = owner.group() + word if owner and is_owned else word
            is_spelt = source.spells(word if any(map(str.isalpha, word)) else name)
            is_spelt = is_spelt or (name != word and _is_its_only_number(name, word, source))
            if not is_spelt and not (word.isalpha() and source.vocabulary.has(word)):
                yield name

    into_english = from_chinese and not _HAN.search(text)
    for part in names.parts(text):
        translated = not from_chinese if words.is_chinese(part.text) else into_english
        if translated and not any(map(str.isdigit, part.text)):
            continue
        if part.text.removesuffix("s") in _EVERYDAY_ACRONYMS or is_settled(part.start, part.end):
            continue
        is_known = source.names(part.text) or source.is_publisher(part, text)
        if not is_known and not source.vocabulary.explains(part, text):
            yield part.text
