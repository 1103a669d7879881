"""Plain text from the HTML and Markdown that sources send."""

import html
import re
from collections.abc import Sequence
from functools import cache
from html.parser import HTMLParser

import lxml.etree
import lxml.html
from markdown_it import MarkdownIt
from markdown_it.token import Token

from signalforge_collector import annotations
from signalforge_shared.untrusted import Untrusted, printable

_LONGEST_TEXT = 100_000
_LONGEST_MARKUP = 1_000_000
_LONGEST_TITLE = 1000
_OPENING_WORDS = 100  # characters

_BLOCKS = (
    "address article aside blockquote br caption dd details div dt figure footer h1 h2 h3 h4 h5 h6 "
    "header hr li ol p pre section summary table td th tr ul"
)
_INLINE = "a abbr b big center cite code del em font i img ins mark q s small span strong sub sup u"
_UNREAD = (
    "script style figcaption noscript template iframe object svg button form select audio video"
)
_NAMES = "|".join(f"{_BLOCKS} {_INLINE} {_UNREAD}".split())
_TAG = re.compile(rf"</?(?:{_NAMES})(?:\s[^<>]*)?/?>", re.IGNORECASE)
_CLOSED = re.compile(rf"</(?:{_NAMES})>|<(?:br|img|hr)\b[^<>]*>|<p>|<a href", re.IGNORECASE)
_EVIDENT_HTML = re.compile(
    r"^\s*<(?:p|div|h\d|ul|figure)[\s>]|</p>|<br ?/>|<(?:a|img) [^<>]*\b(?:href|src)=",
    re.IGNORECASE,
)
_NO_FORMATTING = re.compile(
    rf"<(?!!--|/?(?:{'|'.join(f'{_BLOCKS} {_INLINE} kbd'.split())})[\s/>])", re.IGNORECASE
)
_ANNOTATED = re.compile(r"</(?:ruby|sup|del|s|strike)>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,8});")
_BREAK = "\ue000"  # stands for the end of a block while white space is collapsed


def from_html(markup: str) -> Untrusted:
    """One line for each paragraph."""
    markup = printable(markup[:_LONGEST_MARKUP])
    if "<" not in markup:
        return plain(markup)
    parser = lxml.html.HTMLParser(encoding="utf-8")
    # Its own lookup calls Python for each element, to give forms a class that nothing here needs.
    parser.set_element_class_lookup(lxml.etree.ElementDefaultClassLookup(lxml.html.HtmlElement))
    root = lxml.html.document_fromstring(f"<div>{markup}".encode(), parser)
    lxml.etree.strip_elements(root, *_UNREAD.split(), lxml.etree.Comment, with_tail=False)
    annotations.remove(root)
    for block in root.iter(*_BLOCKS.split()):
        block.text, block.tail = _BREAK + (block.text or ""), _BREAK + (block.tail or "")
    return plain(root.text_content().replace("\n", " ").replace(_BREAK, "\n"))


def from_markdown(text: str) -> Untrusted:
    """As GitHub shows it, without its blocks of code."""
    return from_html(_markdown().render(text[:_LONGEST_TEXT]))


@cache
def _markdown() -> MarkdownIt:
    def known_tags_only(_: object, tokens: Sequence[Token], place: int, *__: object) -> str:
        """In "Vec<T>" or "the <form> element", a browser would hide what the writer meant."""
        return _NO_FORMATTING.sub("&lt;", tokens[place].content)

    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", known_tags_only)
    parser.add_render_rule("fence", lambda *_: "")
    return parser


def from_text(text: str) -> Untrusted:
    """For a field that its format declares to be plain text: only evident HTML is read as such."""
    return from_html(text) if _EVIDENT_HTML.search(text) else plain(text)


def from_unknown(text: str) -> Untrusted:
    """For a field that should be plain text, and often is not."""
    return from_html(text) if _CLOSED.search(text) else plain(text)


def plain(text: str) -> Untrusted:
    text = text[:_LONGEST_MARKUP]
    for _ in range(2):  # feeds often escape twice
        text = _ENTITY.sub(lambda entity: html.unescape(entity.group()), text)
    return verbatim(text)


def verbatim(text: str) -> Untrusted:
    """Every character stands for itself. Only white space is tidied."""
    lines = map(_tidied, text[:_LONGEST_MARKUP].split("\n"))
    return Untrusted("\n".join(filter(None, lines))[:_LONGEST_TEXT])


def _tidied(line: str) -> str:
    if (
        line.isprintable() and "  " not in line
    ):  # as most are, with no white space but the plain one
        return line.strip()
    return " ".join(printable(line).split())


def title(text: str) -> Untrusted:
    """One line. "The <dialog> element" keeps its brackets; a link around the words is removed."""
    words = plain(text[: _LONGEST_TITLE * 10]).raw
    if _ANNOTATED.search(words):
        words = from_html(words).raw
    elif _CLOSED.search(words):
        words = _TAG.sub("", re.sub(r"<br\s*/?>", " ", words))
    return Untrusted(" ".join(words.split())[:_LONGEST_TITLE])


def plain_title(text: str) -> Untrusted:
    """For a title that its format declares to be plain text."""
    return Untrusted(" ".join(from_text(text).raw.split())[:_LONGEST_TITLE])


def opening_words(text: Untrusted) -> Untrusted:
    """A title for an entry that has none."""
    line = text.raw.partition("\n")[0]
    if sentence := re.match(r".{15,200}?(?:[.!?](?=\s[A-Z]|$)|[。！？])", line):
        return Untrusted(sentence.group())
    if len(line) <= _OPENING_WORDS:
        return Untrusted(line)
    return Untrusted((line[:_OPENING_WORDS].rpartition(" ")[0] or line[:_OPENING_WORDS]) + "…")


class TagReader(HTMLParser):
    """The standard parser, except that a damaged `<![` section does not stop it."""

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        try:
            return super().parse_marked_section(i, report)
        except AssertionError:
            return i + len("<![")
