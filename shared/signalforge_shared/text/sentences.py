"""Where sentences begin and end."""

import re

from signalforge_shared.text.spans import Span, trimmed
from signalforge_shared.text.words import FUNCTION_WORDS

_STOP = re.compile(
    r"""(?=[。！？\[.!?…\n])  # which spares every other character the choice
      (?:[。！？]+[」』”）]*
      | (?:\[(?:…|\.\.\.)\]|[.!?…]{1,6})["'”’)\]]{0,3}(?=\s|$)
      | \n(?![ \t]*[a-z]+\b(?![A-Z]))  # before a small letter, the line was only wrapped
      )""",
    re.VERBOSE,
)
_UNCLOSED = re.compile(r"「[^」]*+\Z|《[^》]*+\Z|〈[^〉]*+\Z|（[^）]*+\Z")
_LAST_WORD = re.compile(r"[A-Za-z.]+$")
_NEXT_WORD = re.compile(r"[^\S\n]*[\"'“‘(\[]*(\w*)")
_INITIALS = re.compile(r"(?:[A-Za-z]\.)*[A-Za-z]")

# A name or number always follows these.
_TITLES = re.compile(
    "Mr|Mrs|Ms|Dr|Prof|Sen|Sens|Rep|Reps|Gov|Gen|Lt|Col|Maj|Sgt|Capt|Adm|Rev|Hon|Pres|Mt|Ft"
    r"|Rs|vs|Vs|VS|v|e\.g|i\.e|approx|Fig|Vol"
)
# These end a sentence about as often as not.
_SHORT_FORMS = re.compile(
    "Inc|Corp|Co|Ltd|Bros|Jr|Sr|St|Ave|Dept|No|etc|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Sept|Oct|Nov"
    "|Dec|Calif|Mass|Fla|Ariz|Colo|Conn|Mich|Minn|Tenn|Wash|Wis|Ill|Ind|Ga|Va|Pa|Ky|La|Md|Mo"
)


def split(text: str) -> list[Span]:
    """The sentences of a text, in order. The last may be unfinished."""
    sentences = []
    start = 0
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, start, stop):
            sentences.append(trimmed(text, start, stop.end()))
            start = stop.end()
    sentences.append(trimmed(text, start, len(text)))
    return [sentence for sentence in sentences if sentence.text]


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    mark = stop.group()
    if mark[0] == "\n":
        return True
    if mark[0] in "。！？":
        so_far = text[max(start, stop.end() - 200) : stop.end()]
        still_quoting = _UNCLOSED.search(so_far)
        quoted_phrase = mark[0] != "。" and mark[-1] in "」』”）"
        return not (still_quoting or quoted_phrase or text.startswith(("，", "、"), stop.end()))
    following = match.group(1) if (match := _NEXT_WORD.match(text, stop.end())) else ""
    if following.islower():
        return False
    last = _LAST_WORD.search(text[max(start, stop.start() - 12) : stop.start()])
    if mark != "." or not last or not following:
        return True
    if _TITLES.fullmatch(last.group()):
        return False
    if _SHORT_FORMS.fullmatch(last.group()) or _INITIALS.fullmatch(last.group()):
        # A lone letter is the rest of the abbreviation, as in "U. S", unless it is a word itself.
        is_word = len(following) > 1 or following in "AI"
        return is_word and following.lower() in FUNCTION_WORDS and following.istitle()
    return True
