"""Works out which source an address means."""

import re
from urllib.parse import urlsplit

from signalforge_collector import markup
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import decoding, documents
from signalforge_collector.feeds.documents import NotAFeedError
from signalforge_collector.sources.feed import ACCEPT
from signalforge_collector.web.client import Web
from signalforge_collector.web.replies import Reply
from signalforge_shared import addresses
from signalforge_shared.config.sources import (
    ArxivSettings,
    FeedSettings,
    FredSettings,
    GitHubSettings,
    HackerNewsSettings,
    RedditSettings,
    SourceSettings,
    YouTubeSettings,
    site_of,
)

_FEED_TYPES = (
    "application/rss+xml",
    "application/atom+xml",
    "application/feed+json",
    "application/rdf+xml",
)
_USUAL_PLACES = ("/feed", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml")
_CHANNEL_ID = re.compile(r'youtube\.com/channel/(UC[\w-]{22})"')


def recognise(url: str) -> SourceSettings | None:
    """The source for a service's own address. Nothing is fetched."""
    parts = urlsplit(url)
    place = re.sub(r"^(?:www|old|m|rss)\.", "", parts.hostname or "") + parts.path.rstrip("/")
    if re.search(r"\.(?:atom|xml)$", place):
        return None
    if found := re.fullmatch(
        r"github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?(?:/(releases|tags|tree|blob)(?:/.*)?)?", place
    ):
        return (
            GitHubSettings(repo=found[1], watch=("tags",))
            if found[2] == "tags"
            else GitHubSettings(repo=found[1])
        )
    if found := re.fullmatch(r"reddit\.com/r/(\w+)(?:/(?:new|top|hot))?(?:/?\.rss)?", place):
        return RedditSettings(subreddit=found[1])
    if found := re.match(r"youtube\.com/(?:channel/(UC[\w-]+)|(@[\w.-]+))", place):
        return YouTubeSettings(channel=found[1] or found[2])
    if found := re.match(r"arxiv\.org/(?:list|archive|rss|atom)/([\w.+-]+)", place):
        return ArxivSettings(categories=tuple(found[1].split("+")))
    if found := re.fullmatch(r"fred\.stlouisfed\.org/series/(\w+)", place):
        return FredSettings(series=found[1])
    return (
        HackerNewsSettings()
        if place in ("news.ycombinator.com", "news.ycombinator.com/news")
        else None
    )


async def channel_id(web: Web, page_url: str) -> str | None:
    """A YouTube handle needs an API key, but its page gives the id, which does not."""
    try:
        page = await web.request(page_url)
    except SourceError:
        return None
    found = _CHANNEL_ID.search(page.body.decode(errors="replace"))
    return found[1] if found else None


async def find_feed(web: Web, url: str) -> FeedSettings:
    """The feed at this address or named on its page. Each address is fetched once."""
    reply = await web.request(url, headers={"accept": ACCEPT})
    reply.require_success()
    try:
        return _checked(reply, url)
    except NotAFeedError:
        pass
    guarded = not await web.is_local(url)
    named = _linked_feeds(reply)
    for place in named[:5] or _USUAL_PLACES:
        link = with_login_of(url, addresses.clean(place, reply.url))
        try:
            answer = await web.request(link, headers={"accept": ACCEPT}, found_in_content=guarded)
            answer.require_success()
            return _checked(answer, link)
        except SourceError:
            continue
    raise NotAFeedError(
        "The feed that the page names cannot be read." if named else "The page names no feed."
    )


def with_login_of(given: str, link: str) -> str:
    """A login goes only to the site that it was given for, and never from https to http."""
    ours, theirs = urlsplit(given), urlsplit(link)
    same_site = site_of(given) == site_of(link) and theirs.scheme in (ours.scheme, "https")
    return theirs._replace(netloc=ours.netloc).geturl() if same_site else link


def _checked(reply: Reply, asked: str) -> FeedSettings:
    title = documents.read(reply).title.raw
    return FeedSettings(
        url=reply.url if reply.moved and "@" not in asked else asked, name=title or None
    )


def _linked_feeds(page: Reply) -> list[str]:
    found, base = [], page.url

    class Links(markup.TagReader):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            nonlocal base
            given = {name: value or "" for name, value in attrs}
            if tag == "base":
                base = addresses.clean(given.get("href", ""), base) or base
            elif tag == "link" and given.get("type", "").lower().strip() in _FEED_TYPES:
                found.append(addresses.clean(given.get("href", ""), base))

    Links().feed(decoding.decode(page.body[:2_000_000], page.headers.get("content-type", "")))
    return sorted(filter(None, dict.fromkeys(found)), key=lambda link: "comments" in link)
