"""Subscription lists."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from signalforge_collector import markup
from signalforge_collector.feeds import decoding
from signalforge_shared.config.sources import FeedSettings
from signalforge_shared.errors import BadInputError

_DEEPEST = 100
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")


@dataclass(frozen=True)
class Subscriptions:
    feeds: list[FeedSettings]
    skipped: list[str]


def read(content: bytes) -> Subscriptions:
    """Exports are seldom well-formed XML, so they are read as leniently as HTML."""
    text = decoding.decode(content).replace("\r\n", "\n").replace("\r", "\n")
    if not re.search(r"<(?:opml|outline)\b", text, re.IGNORECASE):
        raise BadInputError("it is not OPML")
    parser = _Parser()
    # Otherwise "&copy=1" in an address would be read as a copyright sign.
    parser.feed(_BARE_AMPERSAND.sub("&amp;", text))
    if "<outline" in parser.rawdata.lower() or re.search(r"<\w*$", text):
        parser.found.skipped.append(f"line {parser.getpos()[0]}: the file is cut off here")
    return parser.found


def write(feeds: Iterable[FeedSettings]) -> str:
    root = Element("opml", version="2.0")
    SubElement(SubElement(root, "head"), "title").text = "SignalForge"
    folders: dict[tuple[str, ...], Element] = {(): SubElement(root, "body")}
    for feed in feeds:
        path = tuple(filter(None, (feed.folder or "").split("/")))
        for depth in range(1, len(path) + 1):
            if path[:depth] not in folders:
                folders[path[:depth]] = SubElement(
                    folders[path[: depth - 1]], "outline", text=path[depth - 1]
                )
        SubElement(
            folders[path], "outline", type="rss", text=feed.label, title=feed.label, xmlUrl=feed.url
        )
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


class _Parser(markup.TagReader):
    def __init__(self) -> None:
        super().__init__()
        self.found = Subscriptions([], [])
        self._open: list[str] = []  # a folder's name, or "" for a feed

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag != "outline":
            return
        given = {name: (value or "").strip() for name, value in attrs}
        name = markup.title(given.get("text") or given.get("title", "")).raw
        if "xmlurl" in given:
            self._take(name, given["xmlurl"])
        elif given.get("type", "").lower() in ("rss", "atom"):
            self.found.skipped.append(f"line {self.getpos()[0]}: {name or 'a feed'} has no xmlUrl")
        self._open.append("" if "xmlurl" in given else name.replace("/", " "))
        if sum(map(bool, self._open)) > _DEEPEST:
            raise BadInputError(f"its folders are nested more than {_DEEPEST} deep")

    def handle_endtag(self, tag: str) -> None:
        if tag == "outline" and self._open:
            self._open.pop()

    def _take(self, name: str, url: str) -> None:
        url = url.replace("&amp;", "&")  # some exports escape twice
        url = re.sub(r"^feed:(?=https?:)", "", re.sub(r"^feed://", "http://", url))
        try:
            folder = "/".join(filter(None, self._open))
            self.found.feeds.append(FeedSettings(url=url, name=name or None, folder=folder or None))
        except ValueError:
            self.found.skipped.append(
                f"line {self.getpos()[0]}: {name or 'a feed'} has no web address"
            )
