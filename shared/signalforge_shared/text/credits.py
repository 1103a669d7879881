"""A picture's caption and credit, in a text whose line breaks were lost before it reached us.

"A pier. | Image: Ida Marsh / Orbix The ferry has sunk." Nothing marks the end of the credit, which
is a run of names, so it is told from the way in which the sentence after it begins.
"""

import re
from collections.abc import Iterator

from signalforge_shared.text.words import FUNCTION_WORDS

AGENCY = r"\b(?:Getty Images|AP|AFP|Reuters|REUTERS|Canadian Press|Shutterstock|EPA|PA|Unsplash)\b"
LABEL = (
    r"(?:Photo(?:graphy?|s)?(?: [Ii]llustration)?|Images?|Illustration|Screenshots?|Credit|Logo|GIF"
    r"|Graphic|Collage)(?: [Cc]ourtesy(?: of)?| by:?| via| [Cc]redits?:|:) "
)

_CAPTION = re.compile(
    rf"^.{{0,300}}?(?:[.!?”)] \| (?=[A-Z])|\| (?={LABEL}|[^|.\n]{{0,60}}(?:{AGENCY}| / )))",
    re.MULTILINE,
)
_LABEL = re.compile(LABEL)
_NAME = r"[A-Z][\w’'.-]*"
BYLINE = rf"(?:{_NAME} ){{2,3}}/ (?:{_NAME} ){{2}}"
"""A photographer and an outlet, as in "Ida Marsh / Harbour Science "."""
_NAMES_AND_SLASH = re.compile(rf"(?:{_NAME} ){{1,3}}/ (?=The [A-Z]|Getty|Photo|Image)|{BYLINE}")
# A library of pictures closes the credit, which follows a caption of a sentence or two, or none.
_FROM_A_LIBRARY = re.compile(
    rf"(?:.{{0,300}}?[.!?][”\"’]? )??(?:{_NAME}(?:[ /]{_NAME}){{0,6}}(?: ?/ ?| via ))?"
    r"(?:Getty Images|Deposit ?[Pp]hotos|Shutterstock|Unsplash|iStock|Pexels|Pixabay|Adobe Stock) "
    r"(?!Inc\b|Holdings\b)(?=[A-Z](?:[a-z]| )|[“‘])"
)
_JOINTS = frozenset({"/", "|", "&", "via", "for", "and", "by", "of", "de", "van", "von"})
_LAST_NAME = re.compile(
    r"(?:Getty Images|Unsplash|Shutterstock|(?:^|(?<=[/|] )|(?<=for ))The [A-Z]\w+)(?= |$)"
)
# Without a label, a credit shows only in a capital that no sentence has in its middle.
_UNLABELLED = re.compile(
    r"(?:[A-Z][\w&]+ (?:/ )?){1,3}?"
    r"(?=(?:The|This|These|There|It[’']s|After|When|If|In|On|For|According) [a-z])"
)
_LONGEST = 150


def find(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each caption, and of each credit whose end can be told."""
    captions = [each.span() for each in _CAPTION.finditer(text)] if "| " in text else []
    yield from captions
    if unlabelled := _FROM_A_LIBRARY.match(text) or _UNLABELLED.match(text):
        yield unlabelled.span()
    starts = {end for _, end in captions} | {each.start() for each in _LABEL.finditer(text)}
    for start in sorted(starts | ({0} if _NAMES_AND_SLASH.match(text) else set())):
        label = _LABEL.match(text, start)
        names = label.end() if label else start
        if length := _length(text[names : names + _LONGEST].partition("\n")[0]):
            yield start, names + length


def without_own(text: str, site: str) -> str:
    """Without the outlet's own name as a bare credit: "The Courier NRK reports…" at thecourier.com."""
    name = re.match(r"The ([A-Z]\w+) (?=[A-Z])", text)
    return text[name.end() :] if name and site.startswith(f"the{name[1].lower()}.") else text


def _length(text: str) -> int | None:
    """How much of the text is names that come before a sentence."""
    run = []
    for word in re.finditer(r"\S+", text):
        if word.group().islower() and word.group() not in _JOINTS:
            break
        run.append(word)
        if word.group().endswith(("’s", "'s")):  # a credit owns nothing
            break
    while run and run[-1].group() in _JOINTS:
        run.pop()
    if not run:
        return None
    if last := [*_LAST_NAME.finditer(text, 0, run[-1].end())]:
        return last[-1].end()
    names = [re.sub(r"[’'].*|\W+$", "", word.group()) for word in run]
    for place in range(1, len(run)):
        name = names[place]
        opens = (name.lower() in FUNCTION_WORDS and name.istitle()) or name.startswith(("“", "‘"))
        # A company's own picture mostly stands over news of it: "Image: Orbix Orbix has…".
        again = name and name in names[:place]
        if (opens or again) and not {run[place - 1].group(), run[place].group()} & _JOINTS:
            return run[place].start()
    # The credit has a word at least, and so has the sentence.
    return run[1].start() if len(run) == 2 and len(text) > run[1].end() else None
