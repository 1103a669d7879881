"""A message as chat text, in parts that fit a service's limit and break between stories."""

import dataclasses
import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from signalforge_shared.rendering import layout
from signalforge_shared.rendering.layout import Block, Run

# Chat services make a link of a bare domain and a ping of an @name, whatever the markup says.
# A word joiner, which has no width, stops both.
_LIVE = re.compile(r"(?<=@)|(?<=\w)(?=\.[^\W\d]{2})|(?<=^/)|(?<=\s/)")
_OPENINGS = {"subbullet": "• ", "warning": "⚠ "}
_HEADINGS = ("title", "section", "headline")
_LONGEST_LINK = 400


@dataclass(frozen=True)
class Dialect:
    limit: int
    escape: Callable[[str], str] = str
    bold: str = "{}"
    link: str = "{text} {url}"
    size: Callable[[str], int] = lambda text: len(text.encode("utf-16-le")) // 2


def _escape_html(text: str) -> str:
    return html.escape(text, quote=False)


SLACK = Dialect(3900, _escape_html, "*{}*", "<{url}|{text}>")
TELEGRAM = Dialect(4096, _escape_html, "<b>{}</b>", '<a href="{url}">{text}</a>')
DISCORD = Dialect(
    2000,
    lambda text: re.sub(r"[\\*_~`|>\[\]<#()-]", r"\\\g<0>", text),
    "**{}**",
    "[{text}](<{url}>)",
)


def plain(limit: int) -> Dialect:
    """The limit counts bytes."""
    return Dialect(limit, size=lambda text: len(text.encode()))


def parts(blocks: Sequence[Block], dialect: Dialect) -> list[str]:
    found: list[str] = []
    for passage in _passages(blocks):
        for text in _within_limit(passage, dialect):
            if found and dialect.size(joined := f"{found[-1]}\n\n{text}") <= dialect.limit:
                found[-1] = joined
            else:
                found.append(text)
    return found


def _passages(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """The opening, then each story. A section's heading stays with its first story."""
    passage: list[Block] = []
    for block in blocks:
        if passage and block.kind in _HEADINGS and passage[-1].kind != "section":
            yield passage
            passage = []
        passage.append(block)
    yield passage


def _within_limit(passage: Sequence[Block], dialect: Dialect) -> Iterator[str]:
    """Only a story that is too long alone is broken, and then between its lines."""
    text = ""
    for line in (_fitted(block, dialect) for block in passage):
        if text and dialect.size(f"{text}\n{line}") > dialect.limit:
            yield text
            text = ""
        text = f"{text}\n{line}" if text else line
    yield text


def _fitted(block: Block, dialect: Dialect) -> str:
    """Text is cut before it is escaped, so no cut falls inside markup."""
    runs = list(block.runs)
    while (
        dialect.size(line := _line(dataclasses.replace(block, runs=tuple(runs)), dialect))
        > dialect.limit
    ):
        last = runs.pop()
        if not last.url and len(last.text) > 8:
            runs.append(dataclasses.replace(last, text=last.text[: len(last.text) * 3 // 4] + "…"))
    return line


def _line(block: Block, dialect: Dialect) -> str:
    text = "".join(_run(run, dialect) for run in block.runs)
    return (
        dialect.bold.format(text)
        if block.kind in _HEADINGS
        else _OPENINGS.get(block.kind, "") + text
    )


def _run(run: Run, dialect: Dialect) -> str:
    text = dialect.escape(_LIVE.sub("\u2060", layout.unlinked(re.sub(r"\s+", " ", run.text))))
    url = quote(run.url, safe=":/?#!$&+,;=%")
    if url and len(url) <= _LONGEST_LINK:
        return dialect.link.format(
            text=text, url=_escape_html(url) if dialect.escape is _escape_html else url
        )
    return dialect.bold.format(text) if run.style == "label" else text
