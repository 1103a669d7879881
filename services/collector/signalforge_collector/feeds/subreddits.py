"""In a subreddit's feed, an entry's link is its thread, and the article's is in its text."""

import html
import re
from collections.abc import Mapping
from typing import Any

from signalforge_collector import markup, publishers
from signalforge_collector.entries import Entry
from signalforge_shared import addresses

_LINK = re.compile(r'<a href="([^"]+)">\[link\]</a>')
_SIGNATURE = re.compile(r"submitted by\s+/u/.*", re.DOTALL)


def is_post(entry: Entry, original: Mapping[str, Any]) -> bool:
    return publishers.domain_of(entry.url) == "reddit.com" and bool(_link_in(original))


def as_shared_link(entry: Entry, original: Mapping[str, Any]) -> Entry:
    url = addresses.clean(_link_in(original)) or entry.url
    changes = {
        "url": url,
        "text": markup.plain(_SIGNATURE.sub("", entry.text.raw)),
        "discussions": (entry.url,),
        "secondhand": True,
        "complete": url == entry.url,
    }
    return entry.model_copy(update=changes)


def _link_in(original: Mapping[str, Any]) -> str:
    link = _LINK.search(str(original.get("summary", "")))
    return html.unescape(link[1]) if link else ""
