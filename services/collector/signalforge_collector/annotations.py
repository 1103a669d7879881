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
# Such a class says what an element has or is filed under, and not what it is.
_DESCRIBING_CLASS = re.compile(r"(?<!\S)(?:has|with|without|no|category|tag)[_-]\S*", re.IGNORECASE)
_UNREAD_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.I)
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[*†‡§¶#↩\ufe0e]+)[\])]?")
_OPENS_A_MARK = re.compile(r"[\d\[(*†‡§]|(?:TM|SM)$")
_YEAR_OR_INITIALS = re.compile(r"\b(?:(?:19|20)\d\d|[A-Z]{2})$")
_EXPONENT = re.compile(r"[-−+]?\d+")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
# A power follows a unit, or a number that is counted in powers. Elsewhere, as after "300", a raised
# number is a note's, unless it stands in a sum.
_TAKES_A_POWER = re.compile(
    r"(?:(?<![\d$€£¥₹])(?<!\d[.,])(?:\d|10|16|32|64|128|256|512|1024)|(?<![^\W\d])[A-Za-zµ]{1,2})$"
)
_OPERATOR = re.compile(r"\s?[=≈×+*/]")
_PRICE = re.compile(r"[$€£¥₹] ?\d[\d,]*$")
_SCALE = re.compile(r"\s?(?:[mb]|tr)illion")
_CURRENCY_AFTER = re.compile(r"\s?[€$£](?!\d)")
_BEFORE_A_NUMBER = re.compile(r"[\s$€£¥₹(\[~#+−–/-]$")
_CHARACTERS_BEFORE = 12
# A site may hide its whole article until a script shows it, or give it any class at all.
_LONGEST_ASIDE = 500
_CONTAINERS = ("body", "main", "article", "section", "div")
# Of all the text. A caption or a sidenote may well be longer than a short sentence beside it.
_MOST_IN_A_CONTAINER, _MOST_IN_ANOTHER = 0.5, 0.9


def remove(root: HtmlElement) -> None:
    asides = [*root.iter(*_TAGS)]
    styled = root.xpath(".//*[@*][@class or @style or @hidden or @role or @aria-hidden]")
    if marked := [*filter(_is_aside, styled)]:
        whole = _length(root)
        asides += [element for element in marked if not _holds_the_text(element, whole)]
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
        or _CLASS.search(_DESCRIBING_CLASS.sub("", element.get("class", "")))
        or _UNREAD_STYLE.search(element.get("style", ""))
    )
    return bool(marked) and len(element.text_content()) <= _LONGEST_ASIDE


def _holds_the_text(element: HtmlElement, whole: int) -> bool:
    most = _MOST_IN_A_CONTAINER if element.tag in _CONTAINERS else _MOST_IN_ANOTHER
    return _length(element) > most * whole


def _length(element: HtmlElement) -> int:
    return sum(map(len, element.text_content().split()))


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
    """A bare number may be part of the sentence, as in "see section 3" or "$40"."""
    if not _NOTE_MARK.fullmatch(text):
        return False
    if not text.isdigit() or link.find("sup") is not None:
        return True
    page, _, place = link.get("href", "").partition("#")
    # A feed may give a note's address in full. "#page=3" is a place in another document.
    to_a_note = not page or ("=" not in place and bool(re.search(f"fn|note|{text}", place)))
    return to_a_note and not _BEFORE_A_NUMBER.search(_text_before(link))


def _lower(raised: HtmlElement) -> None:
    """Keep "4th" and "10⁶", which must not become "106", and drop the mark of a note."""
    text = raised.text_content().strip()
    linked = raised.find(".//a") is not None
    before, after = _text_before(raised), raised.tail or ""
    # An ordinal's letter follows a number, and an abbreviation's follows a capital or two.
    is_a_lettered_note = re.fullmatch("[a-z]", text) and re.search(r"[a-z]{3}[.,]?$", before)
    if not linked and _is_cents(before, text, after):
        _rewrite(raised, f".{text}")
    elif not linked and _is_power(before, text, after):
        _rewrite(raised, text.translate(_RAISED))
    elif linked or is_a_lettered_note or _OPENS_A_MARK.match(text):
        _drop(raised)


def _is_cents(before: str, text: str, after: str) -> bool:
    is_a_price = _PRICE.search(before) or (before[-1:].isdigit() and _CURRENCY_AFTER.match(after))
    return bool(is_a_price and re.fullmatch(r"\d\d", text)) and not _SCALE.match(after)


def _is_power(before: str, text: str, after: str) -> bool:
    if not _EXPONENT.fullmatch(text) or _YEAR_OR_INITIALS.search(before):
        return False
    in_a_sum = before[-1:].isdigit() and (not text.isdigit() or _OPERATOR.match(after))
    return bool(in_a_sum or _TAKES_A_POWER.search(before))


def _rewrite(element: HtmlElement, text: str) -> None:
    for child in [*element]:
        element.remove(child)
    element.text = text


def _text_before(element: HtmlElement) -> str:
    """The last few characters, as far as the element's parent holds them."""
    previous, parent = element.getprevious(), element.getparent()
    if previous is None:
        return (parent.text or "")[-_CHARACTERS_BEFORE:] if parent is not None else ""
    is_a_comment = not isinstance(previous, HtmlElement)
    inside = "" if is_a_comment else "".join(previous.itertext())
    return (inside + (previous.tail or ""))[-_CHARACTERS_BEFORE:]
