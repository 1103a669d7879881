"""Quoted words must be the source's, and whoever is said to speak must speak there."""

import re
from collections.abc import Iterator

from signalforge_shared.rules.meaning.comparison import Comparison, Problem, has_chinese, word_class
from signalforge_shared.text import sentences, words

_QUOTED = re.compile(
    r"“([^”]+)”|\"([^\"]+)\"|「([^」]+)」|『([^』]+)』"
    r"|(?<![\w'’])[‘']((?:[^'’]|(?<=\w)['’](?=\w))+)['’](?!\w)"
)
_ELLIPSIS = re.compile(r"…|\.\.\.|\[[^\]]*\]")
# Chinese puts names and terms in quotation marks too, and those are short.
_LONGEST_CHINESE_TERM = 7
_SHOWN = 40

REPORTING = word_class(
    r"sa(?:ys?|id|ying)|t(?:ells?|old|elling)|according|per|wr(?:ites?|ote)|spoke\w*|speak\w*"
    r"|(?:report|claim|warn|confirm|admit|insist|add|explain|reveal|call|suggest|vow|predict|post"
    r"|assert|contend|maintain|ask|tweet|express|comment|respond|recommend|show|find|think)"
    r"(?:s|\w?ed|\w?ing)?|(?:announc|declar|stat|argu|not|urg|accus|alleg|promis|pledg|describ"
    r"|acknowledg|believ|estimat|disclos|critici[sz]|advis)(?:es?|ed|ing|ements?)|den(?:y|ies|ied)"
    r"|found|reportedly",
    "表示|指出|[說稱]|宣[布佈]|強調|認為|透露|告訴|警告|證實|坦[言承]|回應|報導|根據|呼籲|批評|公[布告]",
)
_VERB = r"(?:sa(?:ys?|id)|t(?:ells|old)|(?:declar|argu|stat)ed|(?:admit|insist|claim|warn)(?:s|t?ed))"
_SPEAKER = re.compile(
    rf"\b(?P<before>[A-Za-z][\w-]+)(?: (?:has|have|had|also|itself))* {_VERB}\b(?! to\b)"
    r"|[Aa]ccording to (?:(?:the|an?|its) )?(?:[\w'’.-]+ ){0,3}?(?P<after>[\w-]+)(?=[,.]|$)"
)
# These stand for a speaker who is named elsewhere.
_STAND_INS = word_class("he|she|they|it|we|I|company|firm|group|agency|spokes\\w+")
# One office goes by many names, so a source that has any of these vouches for all.
_OFFICES = word_class(
    r"ceo|executive|chief|boss|head|(?:co-?)?founder|chair\w*|president|premier|minister|governor"
    r"|mayor|director|leader|manager|coach|judge|lawyer|attorney|spokes\w+|official|secretary"
)


def problems(compared: Comparison) -> Iterator[Problem]:
    yield from misquotations(compared.sentence, compared.source)
    if compared.is_translated:
        return
    for match in _SPEAKER.finditer(compared.sentence):
        speaker = match["before"] or match["after"]
        if not _may_have_spoken(speaker, compared.source):
            yield "invented_speech", f'In the source, "{speaker[:_SHOWN]}" does not say this.'


def misquotations(text: str, source: str) -> Iterator[Problem]:
    for match in _QUOTED.finditer(text):
        quoted = match[match.lastindex or 0]
        if not _is_from(quoted, source, in_chinese=has_chinese(text)):
            yield (
                "misquoted",
                f'The source does not have the words "{quoted[:_SHOWN]}". Quote it exactly, or '
                "use no quotation marks.",
            )


def _is_from(quoted: str, source: str, *, in_chinese: bool) -> bool:
    letters = _letters(source)
    if all(_letters(part) in letters for part in _ELLIPSIS.split(quoted)):
        return True
    if in_chinese == has_chinese(source):
        return False
    # A translation cannot be compared, but there must be something quoted for it to translate.
    return (in_chinese and len(quoted) <= _LONGEST_CHINESE_TERM) or bool(_QUOTED.search(source))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _may_have_spoken(speaker: str, source: str) -> bool:
    if speaker.islower():  # a company may be called the chipmaker, so only offices are looked for
        return not _OFFICES.fullmatch(speaker) or bool(_OFFICES.search(source))
    stem, title = words.stem(speaker), source.partition("\n")[0]
    if stem not in words.terms(source) or words.is_ordinary(speaker):
        return True  # an unknown name is for the rule on names
    speaking = (each.text for each in sentences.split(source) if _has_speech(each.text))
    return stem in words.terms(title) or any(
        stem in words.terms(sentence) or _STAND_INS.search(sentence) for sentence in speaking
    )


def _has_speech(sentence: str) -> bool:
    return bool(REPORTING.search(sentence) or _QUOTED.search(sentence))
