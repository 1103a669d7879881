"""A feed, told by its body and not by its address or Content-Type."""

import datetime
import re

from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import decoding, json_feed, xml_feed
from signalforge_collector.feeds.feed import Feed
from signalforge_collector.web.replies import Reply

_ROOT = re.compile(r"<(?![?!])(?:\w+:)?(\w+)")
_FEED_ROOT = re.compile(r"<(?:rss|(?:\w+:)?feed|(?:\w+:)?RDF)[\s>]")


class NotAFeedError(SourceError):
    pass


def read(reply: Reply, zone: datetime.tzinfo = datetime.UTC) -> Feed:
    text = decoding.decode(reply.body, reply.headers.get("content-type", "")).lstrip(
        "\ufeff \t\r\n"
    )
    if not text:
        raise NotAFeedError("The reply is empty.")
    if text.startswith("{"):
        return json_feed.read(text, reply.url, zone)
    opening = text[:20_000]
    root, feed = _ROOT.search(opening), _FEED_ROOT.search(opening)
    is_page = bool(root and root[1].lower() in ("html", "head", "body"))
    if is_page and not (feed and "<?xml" in opening[: feed.start()]):
        raise NotAFeedError("The address gives a web page, not a feed.")
    if not feed:
        raise NotAFeedError("The reply is not RSS, Atom or JSON Feed.")
    # Whatever precedes the root is left out: a server's warnings, and entities that could expand.
    return xml_feed.read(text[feed.start() :], reply.url, zone)
