"""Quantities, in digits or in words.

This one function cuts facts from an item and finds the numbers that an editor typed, so whatever
it would refuse in a draft it also offers as a fact. Dates, names such as GPT-4, and figures of
speech ("one of", 一起) are not quantities. Nor is a vague amount ("thousands"), which has no value.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from signalforge_shared.text import dates, names, numerals, units
from signalforge_shared.text.numerals import CARDINALS, HAN_DIGITS, HAN_SCALES, SCALES
from signalforge_shared.text.spans import Span
from signalforge_shared.text.units import any_of
from signalforge_shared.text.words import ALNUM, HAN, LETTER


@dataclass(frozen=True, slots=True)
class Quantity(Span):
    """The span takes in a currency, scale or symbol ("$1.5 billion"), but not a counted noun.

    `unit` is a currency code, "%", a symbol, the counted noun, or empty.
    """

    value: Decimal
    unit: str


@dataclass(frozen=True, slots=True)
class Vague(Span):
    """An amount that gives only its order of magnitude: "hundreds", 數萬."""

    magnitude: Decimal


_SCALE = f"(?ai:{any_of(SCALES)})"
_CARDINAL = f"(?:{any_of(CARDINALS)})"
_BEFORE = rf"(?:(?P<before>{any_of(units.BEFORE)}) ?)?"
_AFTER = (
    rf"(?:[ -]?(?P<after>(?ai:{any_of(units.AFTER)})|{units.SYMBOLS})(?!(?<={LETTER}){ALNUM}))?"
)
_NUMBER = r"(?:\d{1,3}(?:,\d\d)*(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_MYRIADS = "[十百千萬億兆万亿]+"
# A pattern that first looks at one character gives up far sooner where no quantity begins.
_CURRENCY_INITIALS = re.escape("".join(sorted({sign[0] for sign in units.BEFORE})))
_IN_DIGITS = re.compile(
    rf"(?=[-−.\d{_CURRENCY_INITIALS}])"
    rf"(?<!{ALNUM})(?:(?<![^\s(（{HAN}])(?P<minus>[-−]))?{_BEFORE}"
    rf"(?P<number>(?>{_NUMBER}|(?<![^\s$])\.\d+))"
    rf"(?:(?P<han> ?[多餘]?{_MYRIADS}(?:{_NUMBER}{_MYRIADS})*(?:{_NUMBER})?[多餘]?)"
    rf"|[ -]?(?P<scale>{_SCALE}(?: {_SCALE})?)(?!{LETTER})"
    rf"|(?P<short>(?ai:{any_of(units.SHORT_SCALES)}))(?!{ALNUM})"
    r"|(?P<tenths>成(?![員為功立本長交])\d?)"
    rf"|(?:st|nd|rd|th)(?!{ALNUM}))?"
    rf"{_AFTER}(?!(?<={ALNUM}){ALNUM})"
)
_HAS_DIGIT = re.compile(r"\d")
_ADDRESS = re.compile(r"https?://[!-~]+|(?<![\d.])\d+(?:\.\d+){2,}")  # or a version, as 1.2.3

_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_MULTIPLES = {"twice": 2, "doubled": 2, "tripled": 3, "quadrupled": 4, "halved": 0.5}
_IN_WORDS = re.compile(
    rf"(?<!{ALNUM})(?ai:"
    rf"(?P<vague>(?:(?:tens|hundreds) of )?{_SCALE}s)"
    rf"|(?P<share>a|{_CARDINAL})[ -](?P<part>{any_of(_PARTS)})(?:s?(?= of\b)|(?<!quarter)s)"
    rf"|(?P<number>(?:half a |a )?{_SCALE}|{_CARDINAL})"
    rf"(?P<rest>(?:[ -]{_SCALE}|(?:(?<=ty)[ -]|(?<=[dn]) (?:and )?(?<!en )){_CARDINAL}\b)*)"
    rf"(?P<and_a_half> and a half(?: (?P<half_scale>{_SCALE}))?)?"
    r"|(?<!first )(?<!second )(?P<half>half)(?= of\b| the\b)"
    rf"|(?P<multiple>{any_of(_MULTIPLES)})(?! down)"
    rf"){_AFTER}(?!(?<={LETTER}){ALNUM})"
)
_HAS_NUMBER_WORD = re.compile(
    f"(?=[a-z])(?<![a-z])(?:{any_of([*CARDINALS, *SCALES, *_PARTS, *_MULTIPLES])})"
)
_ONE_COUNTS = re.compile(r"[ -](?:person|people|dead|death|man|woman|child|hour|week|month|year)\b")

_HAN_RUN = f"[{HAN_DIGITS}{HAN_SCALES}]{{1,24}}"
_HAN_NUMBER = f"{_HAN_RUN}(?:點[{HAN_DIGITS}]{{1,6}}{_MYRIADS}|點[{HAN_DIGITS}]{{1,6}})?"
_IN_CHINESE = re.compile(
    rf"(?=[{HAN_DIGITS}{HAN_SCALES}過逾近半數幾上{_CURRENCY_INITIALS}])(?:"
    rf"(?P<whole>{_HAN_RUN})分之(?P<share>{_HAN_NUMBER}|{_NUMBER})"
    r"|(?P<half>一半|[過逾近]半數?(?![年天夜個小導])|半數)"
    rf"|{_BEFORE}(?P<vague>[數幾上](?=[{HAN_SCALES}]))?(?P<number>{_HAN_NUMBER})[多餘]?"
    rf"(?P<tenths>成(?![員為功立本長交不])[{HAN_DIGITS}]?)?{_AFTER})"
)
# Words and names that are spelt with numerals.
_HAN_PROSE = re.compile(
    "千萬(?=[別不要記])|萬一|萬萬|十分(?![鐘之])|十足|百分百|百萬富翁|千千萬萬|一一|三三兩兩|七七八八"
    "|九份|四國|兩岸|二手|第[一二三]|零件|零組件|零售|百年|百日咳|百家|萬國|萬年|萬家|千萬種|兩者"
    "|[大登著內]陸|陸[股客委軍續]|參[與加選觀考議]|隊伍|[退入]伍|收拾|[放大]肆|[預徵前]兆|二二八|三七五"
    "|五四三|八八|九二一|六四|五一|雙十|九二|七七|三八|二次元|三國|三位一體|五股|四射|萬人迷|五十鈴"
)
_HAS_HAN = re.compile(f"[{HAN}]")


def find(text: str) -> list[Quantity]:
    """The quantities in a text, in order. They never overlap."""
    return [amount for amount in _amounts(text) if isinstance(amount, Quantity)]


def find_vague(text: str) -> list[Vague]:
    return [amount for amount in _amounts(text) if isinstance(amount, Vague)]


def _amounts(text: str) -> list[Quantity | Vague]:
    candidates = [*_in_digits(text), *_in_words(text), *_in_chinese(text)]
    if not candidates:
        return []
    taken = {at for date in dates.find(text) for at in range(date.start, date.end)}
    if "." in text or "//" in text:
        taken.update(at for address in _ADDRESS.finditer(text) for at in range(*address.span()))
    found = []
    for quantity in sorted(candidates, key=lambda each: (each.start, -each.end)):
        places = range(quantity.start, quantity.end)
        if taken.isdisjoint(places):
            taken.update(places)
            found.append(quantity)
    return found


def _in_digits(text: str) -> Iterator[Quantity]:
    for match in _IN_DIGITS.finditer(text) if _HAS_DIGIT.search(text) else ():
        if len(match["number"]) > 30 or _is_name(match):
            continue
        value = numerals.digits(match["number"])
        if match["han"]:
            value = numerals.chinese(match["number"] + match["han"])
        elif match["scale"]:
            value *= numerals.english(match["scale"])
        elif match["short"]:
            value *= units.SHORT_SCALES[match["short"].lower()]
        yield _quantity(match, -value if match["minus"] else value)


def _is_name(match: re.Match[str]) -> bool:
    if match["short"] and not match["before"]:
        return match.group() in ("4K", "8K", "3M", "401k") or match["short"] in "tT"
    bare = match.group() == match["number"]
    return bare and names.owns_number(match.string, match.start(), match.end())


def _in_words(text: str) -> Iterator[Quantity | Vague]:
    for match in _IN_WORDS.finditer(text) if _HAS_NUMBER_WORD.search(text.lower()) else ():
        if match["vague"]:
            words = match["vague"].lower().split(" of ")
            magnitude = numerals.english(" ".join(word[:-1] for word in words))
            yield Vague(*match.span(), match.group(), magnitude)
        elif match["part"]:
            share = numerals.english(match["share"]) or Decimal(1)
            yield _quantity(match, _percent(share, _PARTS[match["part"].lower()]), unit="%")
        elif match["half"]:
            yield _quantity(match, Decimal(50), unit="%")
        elif match["multiple"]:
            yield _quantity(match, Decimal(_MULTIPLES[match["multiple"].lower()]), unit="times")
        elif match["and_a_half"]:
            whole = numerals.english(match["number"] + match["rest"])
            scale = numerals.english(match["half_scale"] or "one")
            yield _quantity(match, (whole + Decimal("0.5")) * scale)
        elif not _is_figure_of_speech(match):
            yield _quantity(match, numerals.english(match["number"] + match["rest"]))


def _is_figure_of_speech(match: re.Match[str]) -> bool:
    word = match.group().lower()
    if word == "one":
        return not _ONE_COUNTS.match(match.string, match.end())
    if word == "zero" or match.string.startswith(("-factor", "-way"), match.end()):
        return True
    # "Big Four", "Seven Network"
    return match.group().istitle() and (
        names.owns_number(match.string, *match.span())
        or names.is_capitalised_amid_prose(match.string, match.start())
    )


def _in_chinese(text: str) -> Iterator[Quantity | Vague]:
    if not (matches := [*_IN_CHINESE.finditer(text)] if _HAS_HAN.search(text) else []):
        return
    prose = {at for word in _HAN_PROSE.finditer(text) for at in range(*word.span())}
    for match in matches:
        if match["whole"]:
            share, whole = numerals.chinese(match["share"]), numerals.chinese(match["whole"])
            yield _quantity(match, _percent(share, whole or 1), unit="%")
        elif match["half"]:
            yield _quantity(match, Decimal(50), unit="%")
        elif not prose.issuperset(range(*match.span("number"))) and _counts(match):
            value = numerals.chinese(match["number"])
            yield (
                Vague(*match.span(), match.group(), value)
                if match["vague"]
                else _quantity(match, value)
            )


def _counts(match: re.Match[str]) -> bool:
    """Chinese numerals also spell words and names, so one must be long or count something."""
    number = match["number"]
    scaled = any(character in HAN_SCALES for character in number)
    if match["before"] or match["after"] or match["tenths"]:
        return number not in "陸參伍"
    if scaled and (len(number) > 1 or match["vague"]):
        return True
    if number in "一零陸參伍拾肆兆":
        return number == "一" and match.string.startswith(("死", "人死", "人傷"), match.end())
    return len(number) > 2 or bool(units.HAN_MEASURE.match(match.string, match.end()))


def _percent(share: Decimal, whole: Decimal | int) -> Decimal:
    exact = share * 100 / whole
    return exact if whole == 100 else Decimal(f"{exact:.1f}")


def _quantity(match: re.Match[str], value: Decimal, unit: str = "") -> Quantity:
    if match.re is not _IN_WORDS and (tenths := match["tenths"]):
        value, unit = value * 10 + (numerals.chinese(tenths[1:]) if tenths[1:] else 0), "%"
    if value == value.to_integral_value():
        value = Decimal(int(value))
    return Quantity(match.start(), match.end(), match.group(), value, unit or _unit(match, value))


def _unit(match: re.Match[str], value: Decimal) -> str:
    if match.re is not _IN_WORDS and (before := match["before"]):
        return units.BEFORE[before]
    if after := match["after"]:
        return units.AFTER.get(after) or units.AFTER.get(after.lower(), after)
    return units.counted(match.string, match.end(), singular=value == 1)
