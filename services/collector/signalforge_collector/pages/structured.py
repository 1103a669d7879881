"""The articles that a page lists for search engines, in JSON-LD."""

import datetime
from collections.abc import Iterator
from typing import Any

from lxml.html import HtmlElement

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import dates
from signalforge_collector.web.replies import parse_json
from signalforge_shared import addresses

# The properties of schema.org through which a page leads to its articles.
_LEADING = ("@graph", "mainEntity", "itemListElement", "item", "blogPost", "blogPosts", "hasPart")
_ARTICLES = ("Article", "Posting", "Report", "ListItem")


def find(root: HtmlElement, url: str, zone: datetime.tzinfo) -> list[Entry]:
    found: dict[str, Entry] = {}
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        try:
            document = parse_json(script.text or "")
        except SourceError:
            continue
        for article in _articles(document):
            link = addresses.clean(_text(article, "url", "mainEntityOfPage", "item", "@id"), url)
            title = _text(article, "headline", "name")
            if (
                link
                and title
                and addresses.canonical(link.partition("#")[0]) != addresses.canonical(url)
            ):
                found[link] = Entry(
                    url=link,
                    title=markup.title(title),
                    text=markup.from_unknown(_text(article, "description")),
                    published=dates.read(_text(article, "datePublished"), zone),
                )
    return list(found.values())


def _articles(document: object) -> Iterator[dict[str, Any]]:
    waiting = [document]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += reversed(node)
        elif isinstance(node, dict) and "BreadcrumbList" not in (kind := str(node.get("@type"))):
            if any(name in kind for name in _ARTICLES):
                yield node
            waiting += [node.get(name) for name in _LEADING]


def _text(node: dict[str, Any], *names: str) -> str:
    """The first of these properties that is given, as text or as a reference."""
    values = (node.get(name) for name in names)
    given = (value.get("@id") if isinstance(value, dict) else value for value in values)
    return next((value for value in given if value and isinstance(value, str)), "")
