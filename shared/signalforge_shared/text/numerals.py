"""The value of a numeral, in digits, English words or Chinese characters."""

import re
from decimal import Decimal

_SMALL = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen"
    "|fifteen|sixteen|seventeen|eighteen|nineteen"
)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
CARDINALS = {word: value for value, word in enumerate(_SMALL.split("|"))} | {
    word: 20 + 10 * step for step, word in enumerate(_TENS.split("|"))
}
SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
    "quadrillion": 10**15,
}

_HAN_DIGITS = {
    character: value
    for value, characters in enumerate(
        ("零〇", "一壹", "二兩两貳", "三參叁", "四肆", "五伍", "六陸", "七柒", "八捌", "九玖")
    )
    for character in characters
}
_HAN_STEPS = {"十": 10, "拾": 10, "廿": 20, "卅": 30, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_HAN_MYRIADS = {"萬": 10**4, "万": 10**4, "億": 10**8, "亿": 10**8, "兆": 10**12}
HAN_DIGITS = "".join(_HAN_DIGITS)
HAN_SCALES = "".join(_HAN_STEPS | _HAN_MYRIADS)

_HAN_PART = re.compile(rf"\d[\d,]*(?:\.\d+)?|[{HAN_DIGITS}]+(?:點[{HAN_DIGITS}]+)?|[{HAN_SCALES}]")


def digits(numeral: str) -> Decimal:
    return Decimal(numeral.replace(",", ""))


def english(numeral: str) -> Decimal:
    """ "two hundred and five", "a dozen", "half a million"."""
    total = group = Decimal(0)
    for word in re.findall("[a-z]+", numeral.lower()):
        if word == "half":
            group += Decimal("0.5")
        elif word in CARDINALS:
            group += CARDINALS[word]
        elif scale := SCALES.get(word):
            if scale <= 100:
                group = (group or Decimal(1)) * scale
            elif 0 < total < scale:
                total, group = (total + group) * scale, Decimal(0)
            else:
                total, group = total + (group or Decimal(1)) * scale, Decimal(0)
    return total + group


def chinese(numeral: str) -> Decimal:
    """ "三百二十", "1兆2,703億8千萬", and the spoken "2萬5" for 25,000."""
    total = group = pending = Decimal(0)
    scale = 1
    parts = _HAN_PART.findall(numeral)
    for part in parts:
        if part in _HAN_STEPS:
            scale = _HAN_STEPS[part]
            group, pending = group + (pending or 1) * scale, Decimal(0)
        elif part in _HAN_MYRIADS:
            scale = _HAN_MYRIADS[part]
            group += pending
            total = (
                ((total + group) or Decimal(1)) * scale if total < scale else total + group * scale
            )
            group = pending = Decimal(0)
        else:
            plain = "".join(str(_HAN_DIGITS.get(character, character)) for character in part)
            pending = digits(plain.replace("點", "."))
    if scale >= 100 and len(parts[-1]) == 1:
        pending *= scale // 10
    return total + group + pending
