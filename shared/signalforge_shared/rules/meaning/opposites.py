"""A sentence must not turn its source round, as "fell" does to "rose"."""

import itertools
import re
from collections.abc import Iterator, Sequence

from signalforge_shared.rules.meaning.comparison import Comparison, Problem, clauses, word_class
from signalforge_shared.rules.meaning.negation import NEGATION
from signalforge_shared.text import words

_FEWEST_SHARED = 2  # terms, for two clauses to be about one thing
_NEGATING_PREFIX = re.compile(r"^(?:un|non|dis|i[nmlr])(?=[a-z]{3,}(?:ed|ble|al|ive|ful|e|ent)$)")

RISES = word_class(
    r"ris(?:es?|en|ing)|rose|(?:rais|increas|surg|upgrad|hik)(?:es?|ed|ing)|grew|grow(?:s|n)"
    r"|(?:gain|climb|jump|soar|lift|boost|expand)(?:s|ed|ing)?|higher|up(?= \d)",
    "漲|[上調攀回飆]升|升息|增|成長|提高|調高|走高",
)
FALLS = word_class(
    r"fall(?:s|en|ing)?|fell|(?:drop|cut|slip|dip)(?:s|ped|[pt]ing)?|shr[aiu]nk\w*|s[au]nk"
    r"|(?:declin|decreas|reduc|plung|tumbl|slid|downgrad)(?:es?|ed|ing)?(?! to [a-z])"
    r"|(?:slash|lower|slump)(?:s|es|ed|ing)?|down(?= \d)",
    "跌|[下調]降|降[息低價]|減|衰退|下滑|走低",
)

# The sides of each scale: a sentence may not take one if its source has only another.
_SCALES = (
    (RISES, FALLS, word_class(r"steady|unchanged|flat", "持平|不變")),
    (
        word_class(
            r"(?:approv|authori[sz]|legali[sz])(?:es?|ed|ing|al)|(?:adopt|accept|grant)(?:s|ed|ing)"
            r"|pass(?:es|ed)|uph[eo]lds?",
            "通過|批准|核准|同意",
        ),
        word_class(
            r"(?:reject|veto|overturn|block|dismiss)(?:s|es|ed|ing)|struck down|voted down",
            "否決|駁回|推翻",
        ),
    ),
    (
        word_class(r"wins?|won(?!['’])", "獲勝|勝訴|贏|[擊打]敗"),
        word_class(r"loses?|lost", "[落戰慘惜]敗|敗[訴給北]|輸給"),
    ),
    (word_class(r"convicted|found guilty", "有罪"), word_class(r"acquitted|cleared", "無罪")),
    (
        word_class(r"(?:re)?open(?:s|ed)?(?![- ]source)|resum(?:es|ed)", "開放|恢復"),
        word_class(r"clos(?:es|ed|ing)|shut\w*|suspend(?:s|ed)", "關閉|暫停"),
    ),
    (
        word_class(r"add(?:s|ed|ing)|restor(?:es|ed|ing)|reinstat(?:es|ed|ing)", "新增|增訂"),
        word_class(r"(?:remov|delet)(?:es?|ed|ing)|scrap(?:s|ped|ping)", "移除|刪除"),
    ),
    (
        word_class(r"permanent(?:ly)?|for good", "永久"),
        word_class(r"temporar(?:y|ily)|interim|acting", "暫時|臨時|代理"),
    ),
    (
        word_class(r"succe(?:eded|ssful(?:ly)?)", "成功"),
        word_class(r"fail(?:s|ed|ure)|unsuccessful", "失敗"),
    ),
    (
        word_class(
            r"above|exceed(?:s|ed|ing)|(?:better|more|higher)[- ]than[- ]expected", "優於|高於"
        ),
        word_class(r"below|short of|(?:worse|less|lower|smaller)[- ]than[- ]expected", "不如|低於"),
    ),
    (
        word_class(r"admit(?:s|ted)|acknowledge[sd]|concede[sd]|confesse[sd]", "承認|坦承"),
        word_class(r"(?:reject|rebuff|dismiss)(?:s|es|ed)|(?:dispute|refute)[sd]", "駁斥"),
    ),
    (word_class(r"profits?", "獲利|盈餘"), word_class(r"loss(?:es)?", "虧損")),
    (
        word_class(r"mandatory|compulsory", "強制"),
        word_class(r"optional|voluntar(?:y|ily)", "自願"),
    ),
    (
        word_class(r"support(?:s|ed) the|back(?:s|ed) the|endors(?:es|ed)|in favou?r", "支持|贊成"),
        word_class(r"oppos(?:es?|ed|ing)", "反對"),
    ),
)


def problems(compared: Comparison) -> Iterator[Problem]:
    if NEGATION.search(compared.sentence):
        return
    for clause in clauses(compared.sentence):
        theirs = _counterpart(clause, compared)
        yield from _turned_by_a_prefix(clause, compared)
        for sides in _SCALES if not NEGATION.search(theirs) else ():
            said, told = _sides_taken(clause, sides), _sides_taken(theirs, sides)
            if len(said) == 1 and told and said.keys().isdisjoint(told):
                mine, its = (next(iter(taken.values())) for taken in (said, told))
                yield "changed_negation", f'The source has "{its}", and not "{mine}".'


def _turned_by_a_prefix(clause: str, compared: Comparison) -> Iterator[Problem]:
    """ "Unpatched" for "patched", or the reverse."""
    said, quoted, known = (
        set(re.findall("[a-z]+", text.lower()))
        for text in (clause, compared.passage, compared.source)
    )
    if not NEGATION.search(compared.passage):
        for mine, its in itertools.product(sorted(said - known), sorted(quoted - said)):
            if mine == _without_prefix(its) or its == _without_prefix(mine):
                yield "changed_negation", f'The source has "{its}", and not "{mine}".'


def _without_prefix(word: str) -> str:
    return _NEGATING_PREFIX.sub("", word)


def _counterpart(clause: str, compared: Comparison) -> str:
    """The source's clauses on the same thing as this one: those quoted, and those most like it."""
    if compared.is_translated:
        return compared.source
    terms = words.terms(clause)
    shared = {each: len(terms & words.terms(each)) for each in clauses(compared.source)}
    most = max(shared.values(), default=0)
    return "\n".join(
        each
        for each, count in shared.items()
        if count >= _FEWEST_SHARED and (count >= most - 1 or each in compared.passage)
    )


def _sides_taken(text: str, sides: Sequence[re.Pattern[str]]) -> dict[int, str]:
    found = (side.search(text) for side in sides)
    return {place: word.group() for place, word in enumerate(found) if word}
