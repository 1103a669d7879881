"""Where a newsletter's links really lead. Senders pass each through a tracker that counts clicks."""

import asyncio
import base64
import contextlib
import re
from collections import Counter
from collections.abc import Collection, Iterator
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from signalforge_collector.failures import SourceError
from signalforge_collector.web.client import Web
from signalforge_collector.web.replies import Reply
from signalforge_shared import addresses
from signalforge_shared.config.sources import site_of

_MOST_HOPS = 5
_AT_ONCE = 4
_SECONDS_A_MAIL = 60
_TARGET = re.compile(
    r"u|q|to|ur[li]|link|href|target|dest(?:ination)?|redirect(?:_?ur[li]|_?to)?", re.I
)
_IN_JSON = re.compile(r'"(?:e|url|href)":\s*"(https?:[^"]+)"')
_TOKEN = re.compile(r"(?=[A-Za-z]*\d)[A-Za-z\d]{20,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_COUNTING = re.compile(r"/(?:click|track|link|redirect|go|out|[clrt])(?:/|$)", re.IGNORECASE)
_SLUG = re.compile(r"/[a-z\d]+(?:-[a-z]+){2,}")
_REFRESH = re.compile(rb"""<meta[^>]+content=["']\d+;\s*url=["']?([^"'>]+)""", re.IGNORECASE)
_PERSONAL = re.compile(r"@|^[^=]*(?:subscriber|recipient|_bhlid)", re.IGNORECASE)


async def destinations(
    web: Web | None, wanted: Collection[str], all_links: Collection[str]
) -> dict[str, str]:
    """Each wanted link's own address, or "" if its tracker does not give it.

    Only these links are ever asked for, since another could unsubscribe the reader. Without `web`,
    none is.
    """
    sites = Counter(site_of(unwrapped(link)) for link in all_links)
    senders = {site for site, count in sites.items() if count * 2 >= sites.total()}
    found = {link: unwrapped(link) for link in wanted}
    unsettled = {link for link in wanted if _may_be_a_tracker(found[link], senders)}
    waiting = iter(sorted(unsettled))

    async def work(web: Web) -> None:
        for link in waiting:
            with contextlib.suppress(SourceError):
                for _ in range(_MOST_HOPS):
                    onward = await _next_hop(web, found[link])
                    found[link] = onward or found[link]
                    if not (onward and _may_be_a_tracker(onward, senders)):
                        unsettled.discard(link)
                        break

    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_A_MAIL):
            await asyncio.gather(*(work(web) for _ in range(_AT_ONCE) if web))
    return {
        link: "" if link in unsettled and site_of(url) in senders else _impersonal(url)
        for link, url in found.items()
    }


def unwrapped(link: str) -> str:
    """Many trackers carry the real address within their own, on any host and in any part of it."""
    return addresses.unwrapped(link, _contents)


def _contents(parts: SplitResult) -> Iterator[str]:
    query = parse_qsl(parts.query)
    yield from (value for name, value in query if _TARGET.fullmatch(name))
    yield from (unquote(segment) for segment in parts.path.split("/"))
    for token in (*re.split("[/.]", unquote(parts.path)), *(value for _, value in query)):
        with contextlib.suppress(ValueError):
            decoded = base64.urlsafe_b64decode(f"{token}==").decode()
            yield decoded
            yield from (
                url.replace("\\/", "/").replace("\\u0026", "&") for url in _IN_JSON.findall(decoded)
            )


def _may_be_a_tracker(link: str, senders: Collection[str]) -> bool:
    parts = urlsplit(_impersonal(link))
    if _SLUG.search(parts.path):
        return False
    has_token = bool(_TOKEN.search(f"{parts.path}?{parts.query}"))
    return has_token or (site_of(link) in senders and bool(_COUNTING.search(parts.path)))


async def _next_hop(web: Web, link: str) -> str:
    """Where it leads, or "" if it is the page itself. Anyone can send mail, so it is never local."""
    reply: Reply = await web.request(link, follow=False, found_in_content=True)
    if 300 <= reply.status < 400:
        onward = reply.headers.get("location", "")
    else:
        reply.require_success()
        refresh = _REFRESH.search(reply.body[:5000])
        onward = refresh[1].decode(errors="replace").replace("&amp;", "&") if refresh else ""
    return unwrapped(addresses.clean(onward, link))


def _impersonal(link: str) -> str:
    """Without the parameters that name the campaign or its reader, and not the page."""
    parts = urlsplit(link)
    bare = addresses.canonical(parts._replace(query="").geturl())
    kept = [
        pair
        for pair in parts.query.split("&")
        if addresses.canonical(parts._replace(query=pair).geturl()) != bare
        and not _PERSONAL.search(unquote(pair))
    ]
    return parts._replace(query="&".join(kept)).geturl()
