"""Units: those written as part of a quantity, each under one name, and what a number counts."""

import re
from collections.abc import Iterable

from signalforge_shared.text import words
from signalforge_shared.text.numerals import CARDINALS


def _by_spelling(units: dict[str, str]) -> dict[str, str]:
    return {word: unit for unit, spelt in units.items() for word in spelt.split("|")}


def any_of(choices: Iterable[str]) -> str:
    """A pattern for any of the choices, which prefers the longest."""
    return "|".join(map(re.escape, sorted(choices, key=len, reverse=True)))


BEFORE = _by_spelling(
    {
        "USD": "$|US$|USD|＄",
        "EUR": "€|EUR",
        "GBP": "£|GBP",
        "JPY": "¥|JPY",
        "INR": "₹|INR",
        "rupees": "Rs|Rs.",
        "TWD": "NT$|TWD|新台幣|新臺幣|台幣",
        "CNY": "RMB|CNY|人民幣",
        "HKD": "HK$",
        "AUD": "A$|AU$",
        "CAD": "C$|CA$",
        "SGD": "S$",
    }
)
AFTER = _by_spelling(
    {
        "%": "%|％|percent|per cent|pct|趴",
        "percentage points": "percentage points|percentage point|個百分點",
        "basis points": "basis points|basis point|bps|個基點",
        "USD": "dollars|dollar|USD|美元|美金",
        "EUR": "euros|euro|EUR|歐元",
        "GBP": "英鎊",
        "JPY": "yen|日圓|日元|日幣",
        "CNY": "yuan|人民幣|元人民幣",
        "KRW": "韓元",
        "HKD": "港元|港幣",
        "TWD": "台幣|元台幣|元新台幣",
        "元": "元",
        "times": "x|×|times|fold|倍",
        "°C": "°C|℃",
        "°F": "°F",
    }
)
# Symbols are matched by case: 5G and 4K are names, 5g and 4k are amounts.
SYMBOLS = (
    "[KMGTP]i?B|[kKMGT]bps|[kMG]?Hz|[kMGT]?Wh?|mAh|MP|fps|[nmck]m|[mk]?g|mph|kph|km/h|ft|lbs?|oz|ms"
)
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
SHORT_SCALES |= {"t": 10**12, "tn": 10**12, "trn": 10**12}

# What Chinese counts with. These follow a quantity, as "people" follows "700".
MEASURES = (
    "公里|公尺|公分|公斤|公噸|公頃|公升|毫米|奈米|小時|分鐘|個月|周年|週年|縣市"
    "|名(?!義)|[人位個件起家戶間座架艘輛台部張份項條款種類次度場屆年天日週周秒歲噸坪股點票席國死傷例批枚顆棟校隻層樓]"
)
HAN_MEASURE = re.compile(rf" ?[多餘]?({MEASURES})")

# These measure something, so unlike other counted nouns they have no synonyms.
_MEASURING = _by_spelling(
    {
        "second": "second|seconds|秒",
        "minute": "minute|minutes|mins|分鐘",
        "hour": "hour|hours|hrs|小時",
        "day": "day|days|天|日",
        "week": "week|weeks|週|周",
        "month": "month|months|個月",
        "year": "year|years|年|歲|周年|週年",
        "decade": "decade|decades",
        "century": "century|centuries",
        "inch": "inch|inches",
        "foot": "foot|feet",
        "mile": "mile|miles",
        "metre": "metre|metres|meter|meters|公尺",
        "kilometre": "kilometre|kilometres|kilometer|kilometers|公里",
        "acre": "acre|acres",
        "hectare": "hectare|hectares|公頃",
        "pound": "pound|pounds",
        "kilogram": "kilogram|kilograms|kilos|公斤",
        "ton": "ton|tons|tonne|tonnes|噸|公噸",
        "litre": "litre|litres|liter|liters|公升",
        "gallon": "gallon|gallons",
        "degree": "degree|degrees",
    }
)
_PLURALS_WITHOUT_S = (
    "people",
    "staff",
    "children",
    "men",
    "women",
    "police",
    "personnel",
    "crew",
    "aircraft",
    "feet",
    "cattle",
)
_BETWEEN = ("more", "other", "further", "such")
_NOUN_PHRASE = re.compile(r"\+?((?:[ -][A-Za-z]+\b){1,4})")


def counted(text: str, at: int, *, singular: bool = False) -> str:
    """What the number that ends here counts: "flaws" in "four critical flaws". Empty if unclear."""
    if measure := HAN_MEASURE.match(text, at):
        return measure[1]
    following = words_after(text, at)
    if following and (singular or text.startswith("-", at)):  # "one week", "a 16-core chip"
        return following[0].lower()
    return next((word.lower() for word in following if _is_plural(word)), "")


def words_after(text: str, at: int) -> list[str]:
    """The words that go with the number that ends here, up to the next small word or mark."""
    phrase = _NOUN_PHRASE.match(text, at)
    found = []
    for word in re.findall("[A-Za-z]+", phrase[1]) if phrase else ():
        if word.lower() in _BETWEEN:
            continue
        if word.lower() in words.FUNCTION_WORDS or word.lower() in CARDINALS:
            break
        found.append(word)
    return found


def measuring(noun: str) -> str | None:
    """The one name of a unit of time, length, weight or the like, in either language."""
    return _MEASURING.get(noun)


def _is_plural(word: str) -> bool:
    plain = word.lower()
    if plain in _PLURALS_WITHOUT_S or plain in _MEASURING:
        return plain in _PLURALS_WITHOUT_S or plain.endswith("s")
    is_a_name = word != plain and not words.is_ordinary(word)  # "Texas"
    ends_as_one = plain.endswith("s") and not plain.endswith(("ss", "us", "is"))
    return ends_as_one and not is_a_name and plain != "says"
