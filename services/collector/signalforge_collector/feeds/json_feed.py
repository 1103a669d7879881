"""JSON Feed 1.0 and 1.1."""

import datetime
from collections import Counter

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import dates
from signalforge_collector.feeds.feed import Feed
from signalforge_collector.records import Lenient, each
from signalforge_collector.web.replies import parse_json
from signalforge_shared import addresses


class _Item(Lenient):
    id: str = ""
    url: str = ""
    external_url: str = ""
    title: str = ""
    content_html: str = ""
    content_text: str = ""
    summary: str = ""
    date_published: str = ""
    date_modified: str = ""
    language: str = ""


def read(text: str, url: str, zone: datetime.tzinfo) -> Feed:
    document = parse_json(text)
    if not isinstance(document.get("items"), list):
        raise SourceError("The reply is JSON, but not a JSON Feed.")
    dropped: Counter[str] = Counter()
    entries = [
        Entry(
            external_id=item.id,
            url=addresses.clean(item.url or item.external_url, url) or addresses.clean(item.id),
            title=markup.title(item.title),
            text=markup.from_html(item.content_html)
            or markup.from_unknown(item.content_text or item.summary),
            published=dates.read(item.date_published, zone) or dates.read(item.date_modified, zone),
            lang=item.language or str(document.get("language") or ""),
            outlet=url,
        )
        for item in each(_Item, document["items"], dropped)
    ]
    return Feed(markup.title(str(document.get("title") or "")), entries, dropped)
