"""The articles under a page, from its site's sitemap. A page drawn by JavaScript has no other list."""

import asyncio
import datetime
import re
from urllib.parse import urlsplit

import lxml.etree

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError, ThrottledError
from signalforge_collector.feeds import dates
from signalforge_collector.pages import listing
from signalforge_collector.web.client import Web
from signalforge_collector.web.replies import Reply
from signalforge_shared import addresses
from signalforge_shared.config.sources import site_of

_MOST_SITEMAPS = 8
_NAMED_IN_ROBOTS = re.compile(rb"^\s*sitemap:\s*(\S+)", re.IGNORECASE | re.MULTILINE)
_UNDATED = datetime.datetime.min.replace(tzinfo=datetime.UTC)


async def find(web: Web, url: str, zone: datetime.tzinfo) -> list[Entry]:
    """The newest first. Only a news sitemap gives titles, and other dates are of the last edit."""
    robots = await web.request(addresses.clean("/robots.txt", url))
    named = _NAMED_IN_ROBOTS.findall(robots.body) if robots.status == 200 else []
    waiting = [place.decode(errors="replace") for place in named] or ["/sitemap.xml"]
    section = urlsplit(url).path.strip("/").rpartition("/")[2]
    found: dict[str, Entry] = {}
    for _ in range(_MOST_SITEMAPS):
        # Of a large site's many sitemaps, the one for this section is likely to be named for it.
        waiting.sort(key=lambda place: not (section and section in place))
        if not waiting:
            break
        reply = await fetch(web, addresses.clean(waiting.pop(0), url), url)
        if reply.status in (404, 410):
            continue
        reply.require_success()
        is_index, listed = await asyncio.to_thread(_read, reply, zone)
        if is_index:
            waiting += [entry.url for entry in listed]
        else:
            found |= {e.url: e for e in listed if _is_under(e.url, url) and e.url not in found}
    return _newest_first(list(found.values()))


async def described(web: Web, entry: Entry, page_url: str, zone: datetime.tzinfo) -> Entry | None:
    """The entry as its own page describes it, or None if that cannot be had now."""
    if entry.title:
        return entry
    try:
        reply = await fetch(web, entry.url, page_url)
        reply.require_success()
        root = await asyncio.to_thread(listing.parse, reply)
    except ThrottledError:
        raise
    except SourceError:
        return None

    def meta(name: str) -> str:
        return str(root.xpath("string(//meta[@property=$n or @name=$n]/@content)", n=name))

    title = meta("og:title") or root.xpath("string(//h1)").strip() or root.findtext(".//title")
    written = meta("article:published_time") or root.xpath("string(//time/@datetime)")
    return Entry(
        url=entry.url,
        title=markup.title(title or ""),
        text=markup.plain(meta("og:description") or meta("description")),
        published=dates.read(written, zone) or entry.published,
    )


async def fetch(web: Web, link: str, page_url: str) -> Reply:
    """Only the site that the user named may be a local one."""
    return await web.request(link, found_in_content=site_of(link) != site_of(page_url))


def _read(reply: Reply, zone: datetime.tzinfo) -> tuple[bool, list[Entry]]:
    """Whether it is an index of other sitemaps, and what it lists."""
    parser = lxml.etree.XMLParser(recover=True, resolve_entities=False)
    root = lxml.etree.fromstring(reply.body.strip() or b"<empty/>", parser)
    listed = []
    for element in () if root is None else root.iter("{*}url", "{*}sitemap"):
        written = element.findtext("{*}news/{*}publication_date") or element.findtext("{*}lastmod")
        if link := addresses.clean(element.findtext("{*}loc") or ""):
            title = markup.title(element.findtext("{*}news/{*}title") or "")
            listed.append(Entry(url=link, title=title, published=dates.read(written or "", zone)))
    return bool(listed) and root.find("{*}sitemap") is not None, _newest_first(listed)


def _is_under(link: str, page_url: str) -> bool:
    section = re.sub(r"(?:/index)?\.(?:html?|php|aspx)$", "", addresses.canonical(page_url))
    return addresses.canonical(link).startswith(f"{section.partition('?')[0]}/")


def _newest_first(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.published or _UNDATED, reverse=True)
