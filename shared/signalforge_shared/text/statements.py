"""The parts of an item that may become a claim, a fact or a change."""

import re
from collections.abc import Iterator

from signalforge_shared.text import boilerplate, quantities, sentences, words
from signalforge_shared.text.numerals import CARDINALS
from signalforge_shared.text.spans import Span, trimmed
from signalforge_shared.text.words import FUNCTION_WORDS, HAN

_LABEL = (
    r"(?i:breaking(?:\ news)?|exclusive|watch|video|live(?:\ now)?|just\ in|revealed|updated?"
    r"|photos|news|(?:show|tell|launch)\ hn)"
)
_PREFIX = re.compile(
    rf"""{_LABEL}\s?[:|]\s+
      # In "(Mis)understanding" and "(Not) a drill", the brackets hold a part of the sentence.
      | (?:\({_LABEL}\)|\([^()a-z]{{1,8}}\)|\[[^\[\]]{{1,8}}\])
        (?:\s+|(?=[^\x00-\u2fff]))(?=[^\da-z]|[a-z][A-Z])
      | [（【][^（）【】]{{1,8}}[）】]\s*(?=\D)
      | 《[^《》]{{1,6}}(?:股|股市|體|組|邊|群|情|盤|貨|路|務|件|技|產|濟|融)》
      | [^《》「，！？\s／]{{1,10}}》
      | [^《》「，！？\s／]{{0,9}}[^\d\s]／""",
    re.VERBOSE,
)
# So they do in "(NOT) A drill" and "（前）總統". Few labels are one character long.
_QUALIFIER = re.compile(
    r"[(\[](?i:not?|non|never|almost|nearly|maybe|still|mostly|ex|former)[)\]]"
    rf"|[(（](?![影圖图獨独快更稿一二三四五上中下])[{HAN}][)）]"
)
# What follows a dash is mostly a part of the headline, or says whose claim it is. So it is cut only
# if it has the form of an outlet's name. A feed's own name is cut when the feed is read.
_OUTLET = rf"""(?:[A-Z][\w.&']*\ ){{1,3}}
               (?:News|Times|Post|Daily|Journal|Herald|Tribune|Gazette|Magazine|Press|Blog)
             | [\w.-]+\.(?:com|org|net)
             | Reuters | Bloomberg | AP | AFP | BBC | CNN | CNBC | CNET | ZDNET
             | [{HAN}]{{1,5}}[報报網网社聞闻刊]"""
_SUFFIX = re.compile(
    rf"""\s*(?:\s\||(?<=[{HAN}\W])[|｜]|\|(?=\s))\s*[^|｜]{{1,30}}$
       | (?<=\S)-\s[{HAN}]{{2,6}}$
       | \s[-—]\s(?:{_OUTLET})$
       | \s[-–—]\s(?:live|video|podcast)$
       | \s\[(?:pdf|video)\]$""",
    re.VERBOSE,
)
_ENDS_AS_A_PAPER = re.compile(r"\s[-—]\s.*?(\w+) (?:News|Times|Post|Daily|Journal|Press|Blog)$")
# No outlet's name has these before its last word: "Bad News", "Three Times", "Read Our Blog".
_OF_A_PHRASE = (FUNCTION_WORDS - {"the"}).union(
    CARDINALS,
    re.findall(
        r"\w+",
        "good bad great big old fake sad happy hard tough dark strange better worse best worst "
        "terrible troubled interesting exciting welcome",
    ),
)
# Ordinary words that end as an outlet's name does: a report, a warning, a scandal, a grid.
_CHINESE_NOUN = re.compile(
    r"\s[-—]\s.*(?:[財财年季警預预情通申回舉举簡简海捷][報报]|[醜丑傳传緋绯奇秘][聞闻]|[電电路上落斷断][網网])$"
)
# In "Amazon buys a wine seller - Wine.com", the dash leads to the name that was left open.
_NAMED_AFTER_A_DASH = re.compile(r"\b(?:an?|another)(?: \S+){1,3}\s[-—]\s[A-Z][\w.-]*\.\w+$")
_HAN = re.compile(f"[{HAN}]")
_FINISHED = re.compile(r"(?<!\.\.)[.!?。！？][\"'”’」』)）]*$")
_TRAILS_OFF = re.compile(r"(?:…|\.\.)[\])\"”」]*$")
_CONTINUES = re.compile(r"[a-z]+\b(?![A-Z.])|[,.;:)\]’”，。、）」…]")
# Feeds cut a long summary short, but leave the full stop off a short one.
_LONGEST_UNSTOPPED = 190
_LONGEST = 600
_LONGEST_OUTLET = 30
# A cut nearer than this many characters may have taken a number's scale or unit.
_NEAREST_TO_A_CUT = 20
QUOTABLE = 8000
"""How many characters of a wording an editor is shown. A number beyond them could not be cited."""


def headline(title: str) -> Span:
    """The title without its section ("快訊》", "Exclusive: ") or its outlet (" - CNET")."""
    start, end = 0, len(title.rstrip())
    while (prefix := _PREFIX.match(title, start)) and _is_enough(title[prefix.end() : end]):
        if _QUALIFIER.match(title, start):
            break
        start = prefix.end()
    while (suffix := _SUFFIX.search(title, max(start, end - 60), end)) and _is_enough(
        title[start : suffix.start()]
    ):
        if _only_looks_like_an_outlet(suffix):
            break
        end = suffix.start()
    return trimmed(title, start, end)


def _only_looks_like_an_outlet(suffix: re.Match[str]) -> bool:
    if paper := _ENDS_AS_A_PAPER.match(suffix.group()):
        return paper[1].istitle() and paper[1].lower() in _OF_A_PHRASE
    is_named = _NAMED_AFTER_A_DASH.search(suffix.string, suffix.pos, suffix.end())
    return bool(is_named or _CHINESE_NOUN.match(suffix.group()))


def of(title: str, text: str) -> list[Span]:
    """The sentences of `text` that say something: whole, not boilerplate, not the title again."""
    return [each for each in _whole_sentences(title, text) if _is_news(each.text, title)]


def in_wording(wording: str) -> list[Span]:
    """The headline and then the statements of an item's wording, whose first line is its title."""
    title, _, text = wording.partition("\n")
    shift = len(title) + 1
    said = [Span(each.start + shift, each.end + shift, each.text) for each in of(title, text)]
    return [headline(title), *said] if title.strip() else said


def quantities_in(wording: str) -> list[quantities.Quantity]:
    """The quantities that become an item's facts: those of its headline and its statements.

    So do those well before the cut in a last sentence that the feed cut off. That is no statement,
    but a model can quote its sound part.
    """
    title, _, text = wording[: QUOTABLE + _LONGEST].partition("\n")
    found = _quantities(headline(title), 0)
    shift = len(title) + 1
    for sentence in _whole_sentences(title, text):
        if shift + sentence.start >= QUOTABLE:
            break
        # Most sentences have no number, and are spared the other test.
        own = _quantities(sentence, shift)
        if own and _is_news(sentence.text, title):
            found += own
    if len(wording) <= QUOTABLE and (last := _cut_off(title, text)):
        sound = shift + last.end - _NEAREST_TO_A_CUT
        found += [each for each in _quantities(last, shift) if each.end <= sound]
    return found


def _cut_off(title: str, text: str) -> Span | None:
    stretches = boilerplate.around(text, title) if quantities.find(text[-_LONGEST:]) else []
    if not stretches or not (parts := sentences.split(stretches[-1].text)):
        return None
    last, shift = parts[-1], stretches[-1].start
    is_cut = not _is_whole(last.text, may_lack_stop=len(parts) == 1)
    if not is_cut or _FINISHED.search(last.text) or not _is_news(last.text, title):
        return None
    return Span(shift + last.start, shift + last.end, last.text)


def _quantities(said: Span, shift: int) -> list[quantities.Quantity]:
    start = shift + said.start
    return [
        quantities.Quantity(start + each.start, start + each.end, each.text, each.value, each.unit)
        for each in quantities.find(said.text)
    ]


def _whole_sentences(title: str, text: str) -> Iterator[Span]:
    """Each once, without what is wrapped around the news."""
    seen = set()
    for stretch in boilerplate.around(text, title):
        parts = sentences.split(stretch.text)
        unstopped = len(parts) == 1 and not text.startswith("<", stretch.end + 1)
        for part in parts:
            if part.text not in seen and _is_whole(part.text, may_lack_stop=unstopped):
                seen.add(part.text)
                start = stretch.start + part.start
                yield Span(start, start + len(part.text), part.text)


def _is_news(sentence: str, title: str) -> bool:
    return not (boilerplate.is_boilerplate(sentence) or _echoes(sentence, title))


def _is_enough(text: str) -> bool:
    return len(text) >= 8 if words.is_chinese(text) else len(text.split()) >= 3


def _is_whole(sentence: str, *, may_lack_stop: bool) -> bool:
    if len(sentence) > _LONGEST or _TRAILS_OFF.search(sentence) or _CONTINUES.match(sentence):
        return False
    if words.is_chinese(sentence):
        return len(sentence) >= 8 and bool(_FINISHED.search(sentence))
    spaced = sentence.split()
    if _FINISHED.search(sentence):
        return len(spaced) >= 3
    return (
        may_lack_stop
        and len(spaced) >= 6
        and len(sentence) <= _LONGEST_UNSTOPPED
        and (sentence[-1].isalnum() or sentence[-1] in "%’”'\"")
        and spaced[-1] not in FUNCTION_WORDS
        and sentence.count("“") == sentence.count("”")
    )


def _echoes(sentence: str, title: str) -> bool:
    """The title again, perhaps with its outlet. One changed word may be the news, so it is kept."""
    title = title.strip()
    if title and sentence.startswith(title) and not _FINISHED.search(sentence):
        return True
    if len(sentence) > 2 * len(title) + _LONGEST_OUTLET:
        return False
    # One new Chinese character makes a new term, and is found far sooner.
    if any(character[0] not in title for character in _HAN.finditer(sentence)):
        return False
    negated = ("not " in sentence) != ("not " in title)
    return words.terms(sentence) <= words.terms(title) and not negated
