"""A mail as a row of blocks of text. Mail is laid out in nested tables, whose shape says little."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import lxml.etree
import lxml.html
from lxml.html import HtmlElement
from markdown_it import MarkdownIt

from signalforge_shared import addresses
from signalforge_shared.untrusted import printable

_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_BREAKING = _HEADINGS | set(
    "article blockquote br center dd div dt footer header hr li p pre section table td th tr".split()  # noqa: SIM905
)
_UNSEEN = ("head", "script", "style", "title", "figcaption")
_HIDING = re.compile(r"display\s*:\s*none|max-height\s*:\s*0(?![.\d])", re.IGNORECASE)
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_PADDING = re.compile("[\u00ad\u034f\u200b\ufeff]|(?<!\\w)\u200c")
_BULLET = re.compile(r"\W*(?:\d{1,2}[.)、]\s*(?=\D|$))?\W*")
_SEPARATOR = re.compile(r"\s*(?:[-–:|]\s|[—：｜])\s*|\s*(?=[(\[（])")
_NEW_SENTENCE = re.compile(r"[“\"]?[A-Z][a-z ]")
_WORDS_OF_A_HEADLINE = 4
_SHORTEST_TITLE = 12  # bytes, so that a Chinese character counts for three letters
_LONGEST_TITLE = 200

_ADDRESS = re.compile(r"[<(\[]? ?(https?://[^\s<>]*[^\s<>.,)\]]) ?[>)\]]?")
_FOOTNOTE = re.compile(r"^\[(\d+)\]:? (https?://\S+)$", re.MULTILINE)
_MARKDOWN_LINK = re.compile(r"\]\(https?://")
_RULE = re.compile(r"[-=_*~─ ]{3,}")


@dataclass(frozen=True)
class Link:
    url: str
    text: str
    sponsored: bool = False


@dataclass(frozen=True)
class Block:
    """A block without text or links is a rule, which nothing runs across."""

    text: str = ""
    links: tuple[Link, ...] = ()
    title: str = ""
    """Its opening words, if they are set apart as a link, in bold or as a heading."""
    title_url: str = ""
    emphatic: bool = False
    """Its title is in bold or a heading, and not just a link."""
    in_list: bool = False
    boxes: tuple[HtmlElement, ...] = ()
    """The elements around it, from the innermost."""

    @property
    def is_rule(self) -> bool:
        return not (self.text or self.links)

    @property
    def after_title(self) -> str:
        rest = self.text.partition(self.title)[2] if self.title else self.text
        return rest.lstrip(" -–—:|：｜")


@dataclass(frozen=True)
class _Piece:
    text: str
    link: HtmlElement | None
    bold: bool
    boxes: tuple[HtmlElement, ...]


def of_html(html: str) -> list[Block]:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = lxml.etree.fromstring(f"{printable(html)}<p></p>".encode(), parser)
    lxml.etree.strip_elements(root, *_UNSEEN, lxml.etree.Comment, with_tail=False)
    for element in root.xpath("//body//*[@style or @hidden]"):
        if element.get("hidden") is not None or _HIDING.search(element.get("style", "")):
            element.drop_tree()
    return list(_walk(root))


def of_text(text: str) -> list[Block]:
    """Plain text has no markup, so a title is a short line that an address or a blank follows."""
    text = printable(text)
    if _MARKDOWN_LINK.search(text):
        return of_html(_markdown().render(text))
    notes = dict(_FOOTNOTE.findall(text))
    text = re.sub(r"\[(\d+)\]", lambda mark: notes.get(mark[1], mark[0]), _FOOTNOTE.sub("", text))
    blocks = []
    for paragraph in re.split(r"\n\s*\n|\n(?=\s*(?:[-*•]|\d{1,2}[.)]) )", text):
        lines = [" ".join(line.split()) for line in paragraph.splitlines() if line.strip()]
        if lines and _RULE.fullmatch(lines[0]):
            blocks.append(Block())
        if lines := [line for line in lines if not _RULE.fullmatch(line)]:
            blocks.append(_paragraph(lines))
    return blocks


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False})


def _paragraph(lines: list[str]) -> Block:
    links = tuple(Link(addresses.clean(url), "") for url in _ADDRESS.findall("\n".join(lines)))
    said = [_ADDRESS.sub("", line).strip() for line in lines]
    text = " ".join(" ".join(said).split())
    title = _without_bullet(said[0]).rstrip(" :-–—")
    has_address_line = "" in said or bool(re.search(rf"{_ADDRESS.pattern}$", lines[0]))
    is_wrapped = len(said) > 1 and said[1][:1].islower()
    if not _fits_a_title(title) or title.endswith((".", ",", "。")) or is_wrapped:
        return Block(text, links)
    if has_address_line:
        return Block(text, links, title, links[0].url, emphatic=True)
    return Block(text, links, title, emphatic=True) if len(lines) == 1 else Block(text, links)


def _walk(root: HtmlElement) -> Iterator[Block]:
    pieces: list[_Piece] = []
    within = [_Piece("", None, False, ())]
    for event, element in lxml.etree.iterwalk(root, events=("start", "end")):
        if element.tag in _BREAKING:
            if any(piece.text.strip() for piece in pieces):
                yield _block(pieces)
            pieces = []
        if event == "start":
            within.append(_entering(element, within[-1]))
            if element.tag == "hr":
                yield Block()
        else:
            within.pop()
        if text := _PADDING.sub("", (element.text if event == "start" else element.tail) or ""):
            pieces.append(_Piece(text, within[-1].link, within[-1].bold, within[-1].boxes))
    if any(piece.text.strip() for piece in pieces):
        yield _block(pieces)


def _entering(element: HtmlElement, outer: _Piece) -> _Piece:
    is_link = element.tag == "a" and addresses.clean(element.get("href", ""))
    is_bold = element.tag in (*_HEADINGS, "b", "strong") or _BOLD.search(element.get("style", ""))
    boxes = (element, *outer.boxes) if element.tag in _BREAKING else outer.boxes
    return _Piece("", element if is_link else outer.link, outer.bold or bool(is_bold), boxes)


def _block(pieces: list[_Piece]) -> Block:
    links = {
        link: Link(
            addresses.clean(link.attrib["href"]), _text(own), "sponsored" in link.get("rel", "")
        )
        for link, own in ((k, list(g)) for k, g in itertools.groupby(pieces, lambda p: p.link))
        if link is not None
    }
    said = list(itertools.dropwhile(lambda piece: _BULLET.fullmatch(piece.text), pieces)) or pieces
    first = said[0]
    if first.bold:
        opening = list(itertools.takewhile(lambda p: p.bold or not p.text.strip(), said))
    else:
        opening = list(itertools.takewhile(lambda p: p.link is first.link is not None, said))
    title, rest = _without_bullet(_text(opening)), _text(said[len(opening) :])
    stands_apart = (
        not rest
        or _SEPARATOR.match(f"{rest} ")
        or title.endswith((*".:?!。：",))
        or (len(title.split()) >= _WORDS_OF_A_HEADLINE and _NEW_SENTENCE.match(rest))
    )
    if not (
        stands_apart and (_fits_a_title(title) or (first.bold and len(title) < _SHORTEST_TITLE))
    ):
        title = ""
    url = next((links[piece.link].url for piece in opening if piece.link is not None), "")
    in_list = any(box.tag == "li" for box in first.boxes)
    return Block(
        _text(pieces),
        (*links.values(),),
        title,
        url if title else "",
        first.bold,
        in_list,
        first.boxes,
    )


def _text(pieces: list[_Piece]) -> str:
    return " ".join("".join(piece.text for piece in pieces).split())


def _without_bullet(text: str) -> str:
    """Brackets and quotation marks are part of the words that they open."""
    return re.sub(r"^[^\w(\[（【「《\"“'‘$]*(?:\d{1,2}(?:[.)]\s+|、))?", "", text)


def _fits_a_title(text: str) -> bool:
    return len(text.encode()) >= _SHORTEST_TITLE and len(text) <= _LONGEST_TITLE
