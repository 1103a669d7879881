"""Names of people, bodies, places and products.

In Latin script a capital or a digit marks a name. Chinese has no such mark, so there only a work
in 《》 and a person who is given an office or quoted are found.
"""

import re
from collections.abc import Iterator

from signalforge_shared.text import dates
from signalforge_shared.text.spans import Span
from signalforge_shared.text.words import ALNUM, FUNCTION_WORDS, HAN, LETTER, is_ordinary

_TOKEN = re.compile(rf"{ALNUM}+(?:(?:[.&]|-(?=\d)){ALNUM}+)*")
_OPENING = re.compile(r"(?:^|[.!?:\n|–—\"“‘(])[\s\"'”’]*$")
_WORD_BEFORE = re.compile(rf"(?<!{ALNUM})({LETTER}{ALNUM}*)([ /-])$")
_CODE_BEFORE = re.compile(r"\b[A-Z]{2,}(?:-\d+)+-$")  # as in CVE-2023-27997
_PLURAL_ACRONYM = re.compile("[A-Z]{2,}s")  # "GPUs" are things, and no product's name
_PROSE_BEFORE = re.compile(r"\b[a-z]+ $")
_COUNTED = re.compile(rf" (?:[A-Z][a-z]+s|[Pp]eople|Dead|Staff|More|New)\b|-[A-Za-z]|\s?[{HAN}]")
_NUMBER_AFTER = re.compile(r" \d+(?:\.\d+)*(?![\w%]|,\d)")

_SURNAMES = (
    "陳林黃張李王吳劉蔡楊許鄭謝洪郭邱曾廖賴徐周葉蘇莊呂江何蕭羅潘簡朱鍾游彭詹胡施沈余盧梁趙顏柯翁魏孫戴"
    "范宋鄧杜傅侯曹薛丁卓阮馬董唐藍蔣石古紀姚馮歐程湯田康姜汪鄒尤巫黎涂龔嚴韓袁童習"
)
_OFFICES = (
    "總統|院長|部長|市長|縣長|署長|局長|主席|主委|立委|議員|董事長|執行長|總經理|總裁|發言人|教授"
)
_SPEAKS = "表示|指出|強調|認為|宣布|坦言|回應|證實|說"
_PERSON = f"[{_SURNAMES}](?:(?![的在於今昨也則並與和及已將說表指])[{HAN}]){{2}}"
_CHINESE = re.compile(
    rf"《(?!詳全文)([^《》\n]{{1,30}})》|(?:{_OFFICES})({_PERSON})|(?<![{HAN}])({_PERSON})(?={_SPEAKS})"
)


def find(text: str) -> list[Span]:
    """Whole names, in order: "Sam Altman", "GPT-4", "Android 14", "賴清德".

    In a Title Case Line capitals say little, so each word that could be a name comes alone.
    """
    found: list[Span] = []
    headlines = [line.span() for line in re.finditer(".+", text) if is_title_case(line.group())]
    for word in _latin(text):
        start, end = word.start, word.end
        if any(first <= start < last for first, last in headlines):
            if word.text.istitle() and is_ordinary(word.text):
                continue
        elif found and text[found[-1].end : start] == " ":
            start = found.pop().start
        number = _NUMBER_AFTER.match(text, end)
        if number and owns_number(text, end + 1, number.end()):
            end = number.end()
        found.append(Span(start, end, text[start:end]))
    return sorted([*found, *_chinese(text)], key=lambda name: name.start)


def parts(text: str) -> list[Span]:
    """Every single word that is, or may be, part of a name."""
    return [*_latin(text), *_chinese(text)]


def owns_number(text: str, start: int, end: int) -> bool:
    """Whether the bare number at this place belongs to the name before it: GPT-4, HTTP/2, Boeing 787."""
    if _CODE_BEFORE.search(text, max(0, start - 30), start):
        return True
    before = _WORD_BEFORE.search(text, max(0, start - 30), start)
    if not before or "," in text[start:end]:
        return False
    word, joint = before.groups()
    if word.islower():
        return False
    if joint != " ":
        return True
    if word.lower() in FUNCTION_WORDS or word.endswith("day") or _PLURAL_ACRONYM.fullmatch(word):
        return False
    if _COUNTED.match(text, end):
        return not word.istitle() and not word.isupper()
    return not (word.istitle() and is_ordinary(word))


def is_capitalised_amid_prose(text: str, start: int) -> bool:
    """Whether the word here has a capital that only a name would give it: "a merger with Three"."""
    line = text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
    follows_prose = _PROSE_BEFORE.search(text, max(0, start - 30), start)
    return text[start].isupper() and bool(follows_prose) and not is_title_case(line)


def _latin(text: str) -> Iterator[Span]:
    in_dates = {at for date in dates.find(text) for at in range(date.start, date.end)}
    for token in _TOKEN.finditer(text):
        word, start = token.group(), token.start()
        if word == word.lower() or start in in_dates:
            continue
        if word.istitle() and word.isalpha():
            if word.lower() in FUNCTION_WORDS:
                continue
            if is_ordinary(word) and _OPENING.search(text[max(0, start - 4) : start]):
                continue
        yield Span(start, token.end(), word)


def _chinese(text: str) -> Iterator[Span]:
    for match in _CHINESE.finditer(text) if not text.isascii() else ():
        group = match.lastindex or 0
        yield Span(*match.span(group), match[group])


def is_title_case(line: str) -> bool:
    long_words = re.findall(r"\b[A-Za-z]{4,}", line[:300])
    capitals = sum(not word.islower() for word in long_words)
    return len(long_words) >= 4 and capitals >= 0.85 * len(long_words) and "，" not in line
