"""What HTML sets beside a sentence, and what would be glued into it as plain text."""

import re

from lxml.html import HtmlElement

# Pronunciations, words that were struck out, and the source of a formula.
_TAGS = ("rt", "rp", "rtc", "del", "s", "strike", "annotation", "annotation-xml", "figcaption")
# On a whole paragraph these mark a call-out or a quotation, which is the writer's own text.
_INLINE = ("span", "small", "i", "a", "label", "cite")
_INLINE_CLASS = re.compile(
    r"(?:^|[\s_-])(?:(?:side|margin|foot|end)-?note|tooltip-(?:content|body)|popover|citation"
    r"|mw-ref|material-(?:icons|symbols))",
    re.IGNORECASE,
)
_CLASS = re.compile(
    r"(?:^|[\s_-])(?:caption|credits?|(?:side|margin|foot)note(?:-ref|-anchor)?|noteref|sr-only"
    r"|screen-reader|visually-?hidden|tooltip-?text|editsection|headerlink)(?:[_-]?text)?(?:\s|$)",
    re.IGNORECASE,
)
_UNREAD_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.I)
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[*†‡§¶#↩\ufe0e]+)[\])]?")
_OPENS_A_MARK = re.compile(r"[\d\[(*†‡§]|(?:TM|SM)$")
_YEAR_OR_INITIALS = re.compile(r"\b(?:(?:19|20)\d\d|[A-Z]{2})$")
_EXPONENT = re.compile(r"[-−+]?\d+")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
# A power follows a number or a unit. After punctuation or a longer word, a number is a note's.
_TAKES_A_POWER = re.compile(r"(?:\d|(?<![^\W\d])[A-Za-zµ]{1,2})$")
# A site may hide its whole article until a script shows it, or give it any class at all.
_LONGEST_ASIDE = 500


def remove(root: HtmlElement) -> None:
    asides = [*root.iter(*_TAGS)]
    asides += filter(
        _is_aside, root.xpath(".//*[@class or @style or @hidden or @role or @aria-hidden]")
    )
    asides += [
        link
        for link in root.iter("a")
        if "#" in link.get("href", "") and _is_note_mark(link.text_content().strip(), link)
    ]
    for aside in dict.fromkeys(asides):
        _drop(aside)
    for raised in [*root.iter("sup")]:
        _lower(raised)


def _is_aside(element: HtmlElement) -> bool:
    marked = (
        "hidden" in element.attrib
        or element.get("role") in ("doc-noteref", "doc-backlink", "doc-footnote", "tooltip")
        or (element.tag in _INLINE and _is_inline_aside(element))
        or _CLASS.search(element.get("class", ""))
        or _UNREAD_STYLE.search(element.get("style", ""))
    )
    return bool(marked) and len(element.text_content()) <= _LONGEST_ASIDE


def _is_inline_aside(element: HtmlElement) -> bool:
    # A drop cap is hidden from screen readers too, so only signs such as an arrow count.
    is_a_sign = element.get("aria-hidden") == "true" and not re.search(
        r"\w", element.text_content()
    )
    return (
        is_a_sign
        or element.get("role") == "note"
        or bool(_INLINE_CLASS.search(element.get("class", "")))
        or bool(re.fullmatch(r"\[\d{1,3}\]", element.text or ""))
    )


def _drop(element: HtmlElement) -> None:
    """The space before it goes too, where a stop or a comma follows."""
    previous, parent = element.getprevious(), element.getparent()
    if (element.tail or "").startswith((*".,;",)):
        if previous is not None:
            previous.tail = (previous.tail or "").rstrip()
        elif parent is not None:
            parent.text = (parent.text or "").rstrip()
    element.drop_tree()


def _is_note_mark(text: str, link: HtmlElement) -> bool:
    """A bare number after a space is part of the sentence, as in "see section 3"."""
    before = _text_before(link)
    return bool(_NOTE_MARK.fullmatch(text)) and not (text.isdigit() and before[-1:].isspace())


def _lower(raised: HtmlElement) -> None:
    """Keep "4th" and "10⁶", which must not become "106", and drop the mark of a note."""
    text = raised.text_content().strip()
    linked = raised.find(".//a") is not None
    before = _text_before(raised)
    takes_a_power = _TAKES_A_POWER.search(before) and not _YEAR_OR_INITIALS.search(before)
    # An ordinal's letter follows a number, and an abbreviation's follows a capital or two.
    is_a_lettered_note = re.fullmatch("[a-z]", text) and re.search(r"[a-z]{3}[.,]?$", before)
    if not linked and _EXPONENT.fullmatch(text) and takes_a_power:
        for child in [*raised]:
            raised.remove(child)
        raised.text = text.translate(_RAISED)
    elif linked or is_a_lettered_note or _OPENS_A_MARK.match(text):
        _drop(raised)


def _text_before(element: HtmlElement) -> str:
    """The last few characters, as far as the element's parent holds them."""
    previous, parent = element.getprevious(), element.getparent()
    if previous is not None:
        return (previous.tail or "".join(previous.itertext()))[-5:]
    return (parent.text or "")[-5:] if parent is not None else ""
