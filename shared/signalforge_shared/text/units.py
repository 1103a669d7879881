"""The units that are written as part of a quantity, and the one name that each is given."""

import re
from collections.abc import Iterable


def _by_spelling(units: dict[str, str]) -> dict[str, str]:
    return {word: unit for unit, words in units.items() for word in words.split("|")}


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, which prefers the longest."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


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
