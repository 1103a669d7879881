"""What HTML sets beside a sentence, and what would be glued into it as plain text."""

import re

from lxml.html import HtmlElement

# Pronunciations, words that were struck out, and the source of a formula.
_TAGS = ("rt", "rp", "rtc", "del", "s", "strike", "annotation", "annotation-xml", "figcaption")
_CLASS = re.compile(
    r"(?:^|[\s_-])(?:caption|credits?|(?:side|margin|foot)note(?:-ref|-anchor)?|noteref|sr-only"
    r"|screen-reader|visually-?hidden|tooltip-?text|editsection|headerlink)(?:[_-]?text)?(?:\s|$)",
    re.IGNORECASE,
)
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[*†‡§¶#↩\ufe0e]+)[\])]?")
_OPENS_A_MARK = re.compile(r"[\d\[(*†‡§]")
_EXPONENT = re.compile(r"[-−+]?\d+")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
# A power follows a number or a unit. After punctuation or a longer word, a number is a note's.
_TAKES_A_POWER = re.compile(r"(?:\d|(?<![^\W\d])[A-Za-zµ]{1,2})$")
# A site may hide its whole article until a script shows it, or give it any class at all.
_LONGEST_ASIDE = 500


def remove(root: HtmlElement) -> None:
    asides = [*root.iter(*_TAGS)]
    asides += filter(_is_aside, root.xpath(".//*[@class or @style or @hidden or @role]"))
    asides += [
        link
        for link in root.iter("a")
        if "#" in link.get("href", "") and _is_note_mark(link.text_content().strip(), link)
    ]
    for aside in dict.fromkeys(asides):
        aside.drop_tree()
    for raised in [*root.iter("sup")]:
        _lower(raised)


def _is_aside(element: HtmlElement) -> bool:
    marked = (
        "hidden" in element.attrib
        or element.get("role") in ("doc-noteref", "doc-backlink", "tooltip")
        or _CLASS.search(element.get("class", ""))
        or _INVISIBLE.search(element.get("style", ""))
    )
    return bool(marked) and len(element.text_content()) <= _LONGEST_ASIDE


def _is_note_mark(text: str, link: HtmlElement) -> bool:
    """A bare number after a space is part of the sentence, as in "see section 3"."""
    before = _text_before(link)
    return bool(_NOTE_MARK.fullmatch(text)) and not (text.isdigit() and before[-1:].isspace())


def _lower(raised: HtmlElement) -> None:
    """Keep "4th" and "10⁶", which must not become "106", and drop the mark of a note."""
    text = raised.text_content().strip()
    linked = raised.find(".//a") is not None
    if not linked and _EXPONENT.fullmatch(text) and _TAKES_A_POWER.search(_text_before(raised)):
        for child in [*raised]:
            raised.remove(child)
        raised.text = text.translate(_RAISED)
    elif linked or _OPENS_A_MARK.match(text):
        raised.drop_tree()


def _text_before(element: HtmlElement) -> str:
    """The last few characters, as far as the element's parent holds them."""
    previous, parent = element.getprevious(), element.getparent()
    if previous is not None:
        return (previous.tail or "".join(previous.itertext()))[-3:]
    return (parent.text or "")[-3:] if parent is not None else ""
