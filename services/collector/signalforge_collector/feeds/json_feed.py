"""JSON Feed 1.0 and 1.1."""

import datetime
from collections import Counter

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import dates, zones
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
    title, language = (str(document.get(key) or "") for key in ("title", "language"))
    countries = zones.countries_of(url, language, title)
    items = each(_Item, document["items"], dropped)
    entries = [
        Entry(
            external_id=item.id,
            url=addresses.clean(item.url, url)
            or addresses.clean(item.external_url, url)
            or addresses.clean(item.id),
            title=markup.plain_title(item.title),
            text=markup.from_html(item.content_html)
            or markup.verbatim(item.content_text)
            or markup.from_text(item.summary),
            published=dates.read(item.date_published, zone, countries)
            or dates.read(item.date_modified, zone, countries),
            lang=item.language or language,
            outlet=url,
        )
        for item in items
    ]
    originals: list[dict[str, object]] = [{"summary": item.content_html} for item in items]
    return Feed(markup.title(title), entries, dropped, originals)
