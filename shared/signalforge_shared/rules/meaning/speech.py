"""Quoted words must be the source's, and whoever is said to speak must speak there."""

import re
from collections.abc import Iterator

from signalforge_shared.rules.meaning.comparison import Comparison, Problem, has_chinese, word_class
from signalforge_shared.text import words
from signalforge_shared.text.words import ALNUM

_QUOTED = re.compile(
    r"“([^”]+)”|\"([^\"]+)\"|「([^」]+)」|『([^』]+)』"
    r"|(?<![\w'’])[‘']((?:[^'’]|(?<=\w)['’](?=\w))+)['’](?!\w)"
)
_ELLIPSIS = re.compile(r"…|\.\.\.|\[[^\]]*\]")
_NOT_IN_A_WORD = rf"(?!(?<={ALNUM}){ALNUM})"
# Chinese puts names and terms in quotation marks too, and those are short.
_LONGEST_CHINESE_TERM = 7
_SHOWN = 40
_WORDS_OF_A_SUBJECT = 3
_NEAR_BEFORE = 5  # words, as in "according to a filing by Orbix"
_NEAR_AFTER = 9  # words, as in "Mara Voss, the chief executive of Orbix, said"

REPORTING = word_class(
    r"sa(?:ys?|id|ying)|t(?:ells?|old|elling)|according|per|wr(?:ites?|ote)|spoke\w*|speak\w*"
    r"|(?:report|claim|warn|confirm|admit|insist|add|explain|reveal|call|suggest|vow|predict|post"
    r"|assert|contend|maintain|ask|tweet|express|comment|respond|recommend|show|find|think"
    r"|learn|spot|obtain|discover|publish)"
    r"(?:s|\w?ed|\w?ing)?|(?:announc|declar|stat|argu|not|urg|accus|alleg|promis|pledg|describ"
    r"|acknowledg|believ|estimat|disclos|critici[sz]|advis)(?:es?|ed|ing|ements?)|den(?:y|ies|ied)"
    r"|found|reportedly",
    "表示|指出|[說稱]|宣[布佈]|強調|認為|透露|告訴|警告|證實|坦[言承]|回應|報導|根據|呼籲|批評|公[布告]",
)
_VERB = (
    r"(?:sa(?:ys?|id)|t(?:ells|old)|(?:declar|argu|stat)ed|(?:admit|insist|claim|warn)(?:s|t?ed))"
)
_SPEAKER = re.compile(
    r"(?<!\bin )(?<!\bof )(?<!\bat )"  # in "owners in Veldmark say", the town says nothing
    rf"\b(?P<before>[A-Za-z][\w-]+)(?: (?:has|have|had|also|itself))* {_VERB}\b(?! to\b)"
    r"|[Aa]ccording to (?:(?:the|an?|its) )?(?:[\w'’.-]+ ){0,3}?(?P<after>[\w-]+)(?=[,.]|$)"
)
# These stand for a speaker who is named elsewhere.
_STAND_INS = word_class("he|she|they|it|company|firm|group|agency|spokes\\w+")
_DESCRIBED_SPEAKER = re.compile(rf"\b[Tt]he [a-z]+ {_VERB}\b")
# One office goes by many names, so a source that has any of these vouches for all.
_OFFICES = word_class(
    r"ceo|executive|chief|boss|head|(?:co-?)?founder|chair\w*|president|premier|minister|governor"
    r"|mayor|director|leader|manager|coach|judge|lawyer|attorney|spokes\w+|official|secretary"
)


# Whatever is announced or found out, one of these can be said to have said it.
_BEHIND_ANY_NEWS = word_class(
    r"(?:official|researcher|scientist|source|report|document|developer|maker|user|customer)s"
    r"|authorities|companies"
)
_ANYONE_SPEAKING = re.compile(rf"\b(?:{_VERB}|saying|according)\b|[\"“]", re.IGNORECASE)


def problems(compared: Comparison) -> Iterator[Problem]:
    yield from misquotations(compared.sentence, compared.source)
    if compared.is_translated:
        return
    for match in _SPEAKER.finditer(compared.sentence):
        speaker = match["before"] or match["after"]
        if not _is_subject(speaker, compared.passage) and not _may_have_spoken(
            speaker, compared.source
        ):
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
    if all(_has_words(source, part) for part in _ELLIPSIS.split(quoted)):
        return True
    if in_chinese == has_chinese(source):
        return False
    # A translation cannot be compared, but there must be something quoted for it to translate.
    return (in_chinese and len(quoted) <= _LONGEST_CHINESE_TERM) or bool(_QUOTED.search(source))


def _has_words(source: str, quoted: str) -> bool:
    """Whatever their case, spacing and punctuation, but whole: "unsafe" does not say "safe"."""
    letters = r"[\W_]*".join(filter(str.isalnum, quoted.casefold()))
    return bool(re.search(f"{_NOT_IN_A_WORD}{letters}{_NOT_IN_A_WORD}", source.casefold()))


def _may_have_spoken(speaker: str, source: str) -> bool:
    if _OFFICES.fullmatch(speaker):
        return bool(_OFFICES.search(source))
    if speaker.islower():
        return _may_be_described_so(speaker, source)
    if _DESCRIBED_SPEAKER.search(source):  # Orbix may be "the chipmaker"
        return True
    mentions = list(re.finditer(rf"(?<![A-Za-z]){re.escape(speaker)}(?![a-z])", source))
    if not mentions or words.is_ordinary(speaker):
        return True  # an unknown name is for the rule on names
    speaking = map(speaks, (*mentions, *_STAND_INS.finditer(source)))
    return _is_subject(speaker, source) or any(speaking)


def _may_be_described_so(speaker: str, source: str) -> bool:
    """ "Analysts" may be another word for whoever speaks in the source, unless nobody does."""
    if not speaker.endswith("s") or _BEHIND_ANY_NEWS.fullmatch(speaker):
        return True
    return bool(words.terms(speaker) & words.terms(source) or _ANYONE_SPEAKING.search(source))


def _is_subject(speaker: str, text: str) -> bool:
    """The subject of a title or of a quoted sentence is mostly the one who announced the news."""
    before, found, _ = text.partition(speaker)
    return bool(found) and len(before.split()) < _WORDS_OF_A_SUBJECT


def speaks(mention: re.Match[str]) -> bool:
    """Whether a word of speech goes with this mention: just before it, or soon after."""
    text = mention.string
    before = re.split(r"[\n;]|[a-z]\.\s", text[: mention.start()])[-1].split()[-_NEAR_BEFORE:]
    after = re.split(r"[\n;]|(?<=[a-z])\.\s", text[mention.end() :], maxsplit=1)[0]
    near = " ".join([*before, *after.split()[:_NEAR_AFTER]])
    closes_a_title = text.endswith(": ", 0, mention.start()) and not after.strip()
    return after.startswith(":") or closes_a_title or bool(REPORTING.search(near))
