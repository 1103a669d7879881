"""A sentence must not deny what its source states, state what it denies, or turn it round."""

import re
from collections.abc import Iterator, Sequence

from signalforge_shared.rules.meaning.comparison import (
    Comparison,
    Problem,
    clauses,
    governed,
    only_under,
    word_class,
)
from signalforge_shared.text import words

_REACH = 3  # content words
_FEWEST_SHARED = 2  # terms, for two clauses to be about one thing

_DENIES = (
    r"not(?! only| just| least| until)|\w+n['’]t(?! just| only)|no(?![.-]| (?:less|fewer|more) than)"
    r"|never|none|neither|nor|without|cannot|unable|nothing|nobody|yet to"
    r"|(?:fail|refus|declin)(?:e|s|es|ed|ing)? to|den(?:y|ies|ied|ying)|rul(?:es?|ed|ing) out"
)
# Alone, 不 and 無 are mostly parts of idioms.
_DENIES_IN_CHINESE = "不[會再能是予受需含願]|未(?![來成滿])|沒有|無法|並[不非無]|否認|拒絕"
_NEGATION = word_class(_DENIES, _DENIES_IN_CHINESE)
# Any of these can carry a negation in other words, as "unhurt" and "lacks" do.
_NEGATIVE = word_class(
    rf"{_DENIES}|no|not|un(?!der|til|ion|it|iv|veil)\w{{3,}}|non-?\w+|i[mn]\w+[ai]ble|illegal\w*"
    r"|\w+less|free|dis(?:put|miss|agree|abl|allow|continu)\w+|instead|rather than|short of|against"
    r"|(?:lack|ban|bar|block|stop|halt|prevent|avoid|reject|refus|fail|exclud|miss|scrap|cancel"
    r"|end|drop|los|remov|resist|oppos|withh[eo]ld|spar|escap|prohibit|skip|doubt|ignor|omit)(?:e?s?|\w?ed|\w?ing|ure|al)"
    r"|lost|absen\w+|zero|few|little|only|limited|intact|false\w*|wrong\w*",
    "[不未沒無非否拒禁免停缺難勿僅]|取消|排除|反對|駁|失",
)
# "Not until June" denies nothing of "in June".
_UNTIL = word_class("until|yet|before|unless", "尚未|[才前]")

# The sides of each scale: a sentence may not take one if its source has only another.
_SCALES = (
    (
        word_class(
            r"ris(?:es?|en|ing)|rose|(?:rais|increas|surg|upgrad|hik)(?:es?|ed|ing)|grew|grow(?:s|n)"
            r"|(?:gain|climb|jump|soar|lift|boost|expand)(?:s|ed|ing)?|higher|up(?= \d)",
            "漲|[上調攀回飆]升|升息|增|成長|提高|調高|走高",
        ),
        word_class(
            r"fall(?:s|en|ing)?|fell|(?:drop|cut|slip|dip)(?:s|ped|[pt]ing)?|shr[aiu]nk\w*|s[au]nk"
            r"|(?:declin|decreas|reduc|plung|tumbl|slid|downgrad)(?:es?|ed|ing)?(?! to [a-z])"
            r"|(?:slash|lower|slump)(?:s|es|ed|ing)?|down(?= \d)",
            "跌|[下調]降|降[息低價]|減|衰退|下滑|走低",
        ),
        word_class(r"steady|unchanged|flat", "持平|不變"),
    ),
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
    (word_class(r"wins?|won(?!['’])", "獲勝|勝訴|贏"), word_class(r"loses?|lost", "敗|輸給")),
    (word_class(r"convicted|found guilty", "有罪"), word_class(r"acquitted|cleared", "無罪")),
    (
        word_class(r"(?:re)?open(?:s|ed)?(?![- ]source)|resum(?:es|ed)", "開放|恢復"),
        word_class(r"clos(?:es|ed|ing)|shut\w*|suspend(?:s|ed)", "關閉|暫停"),
    ),
)


def problems(compared: Comparison) -> Iterator[Problem]:
    for negation in _NEGATION.finditer(compared.sentence):
        if _is_added(negation, compared):
            yield "changed_negation", f'The source has no such "{negation.group()}".'
    # A word such as "against" carries no negation if it was only copied from the quote.
    copied = {word.lower() for word in _NEGATIVE.findall(_NEGATION.sub("", compared.passage))}
    if {word.lower() for word in _NEGATIVE.findall(compared.sentence)} <= copied:
        for negation in _NEGATION.finditer(compared.passage):
            if _is_dropped(negation, compared):
                yield "changed_negation", f'The quote says "{negation.group()}" of this. Keep that.'
    if not _NEGATION.search(compared.sentence):
        yield from _turned_round(compared)


def _is_added(negation: re.Match[str], compared: Comparison) -> bool:
    is_copied = negation.group().lower() in map(str.lower, _NEGATION.findall(compared.passage))
    if is_copied or _UNTIL.search(compared.sentence):
        return False
    if not _NEGATIVE.search(compared.source):
        return True
    denied = words.terms(governed(negation, 1))
    stating = [clause for clause in clauses(compared.source) if denied & words.terms(clause)]
    is_stated = denied & words.terms(compared.passage)
    return bool(is_stated) and not any(map(_NEGATIVE.search, stating))


def _is_dropped(negation: re.Match[str], compared: Comparison) -> bool:
    """Whether the sentence has words that the source has only where it denies something."""
    if _UNTIL.search(compared.passage, negation.start()):
        return False
    restated = only_under(negation, _REACH) & compared.terms
    affirming = (clause for clause in clauses(compared.source) if not _NEGATIVE.search(clause))
    return bool(restated - words.terms(" ".join(affirming)))


def _turned_round(compared: Comparison) -> Iterator[Problem]:
    for clause in clauses(compared.sentence):
        theirs = _counterpart(clause, compared)
        for sides in _SCALES if not _NEGATION.search(theirs) else ():
            said, told = _sides_taken(clause, sides), _sides_taken(theirs, sides)
            if len(said) == 1 and told and said.keys().isdisjoint(told):
                mine, its = (next(iter(taken.values())) for taken in (said, told))
                yield "changed_negation", f'The source has "{its}", and not "{mine}".'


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
