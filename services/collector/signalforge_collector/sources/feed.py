"""An RSS, Atom or JSON feed, fetched only if it has changed."""

import asyncio
import datetime
import hashlib
import zoneinfo
from urllib.parse import urlsplit

from pydantic import BaseModel

from signalforge_collector.feeds import documents, tidying
from signalforge_collector.feeds.feed import Feed
from signalforge_collector.sources.interface import Harvest, Harvests, Visit
from signalforge_shared.config.sources import FeedSettings

ACCEPT = (
    "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, "
    "*/*;q=0.5"
)


class Cursor(BaseModel):
    etag: str | None = None
    last_modified: str | None = None
    digest: str | None = None
    moved_to: str | None = None


async def collect(settings: FeedSettings, visit: Visit) -> Harvests:
    feed, cursor = await fetch(settings.url, visit, zoneinfo.ZoneInfo(settings.timezone))
    if feed:
        entries = await asyncio.to_thread(tidying.entries_of, feed)
        yield Harvest(entries, cursor, feed.dropped, feed.title)
    elif cursor != Cursor.model_validate(visit.cursor):
        yield Harvest(cursor=cursor)


async def fetch(
    url: str, visit: Visit, zone: datetime.tzinfo = datetime.UTC
) -> tuple[Feed | None, Cursor]:
    """The feed, or None if it is unchanged, and the cursor to store with its entries."""
    known = Cursor.model_validate(visit.cursor)
    validators = {"if-none-match": known.etag, "if-modified-since": known.last_modified}
    # An address that a redirect gave us is the site's word, not the user's.
    strayed = bool(known.moved_to) and urlsplit(known.moved_to).hostname != urlsplit(url).hostname
    reply = await visit.web.request(
        known.moved_to or url,
        headers={"accept": ACCEPT} | {name: value for name, value in validators.items() if value},
        found_in_content=strayed and not await visit.web.is_local(url),
    )
    etag, last_modified = (_ascii(reply.headers.get(name)) for name in ("etag", "last-modified"))
    if reply.status == 304:
        renewed = {
            "etag": etag or known.etag,
            "last_modified": last_modified or known.last_modified,
        }
        return None, known.model_copy(update=renewed)
    reply.require_success()
    # An address with a login or a query may hold a secret, which is never stored.
    keep_address = reply.moved and not any(mark in url + reply.url for mark in "@?")
    cursor = Cursor(
        etag=etag,
        last_modified=last_modified,
        digest=hashlib.sha256(reply.body).hexdigest(),
        moved_to=reply.url if keep_address else known.moved_to,
    )
    if cursor.digest == known.digest:
        return None, cursor
    return await asyncio.to_thread(documents.read, reply, zone), cursor


def _ascii(validator: str | None) -> str | None:
    """One that cannot be sent back would fail every later request."""
    return validator if validator and validator.isascii() and validator.isprintable() else None
