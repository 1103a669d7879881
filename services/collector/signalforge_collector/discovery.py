"""Works out which source an address means."""

import asyncio
import contextlib
import datetime
import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import decoding, documents
from signalforge_collector.feeds.documents import NotAFeedError
from signalforge_collector.pages import listing, sitemaps
from signalforge_collector.sources import mastodon
from signalforge_collector.sources.feed import ACCEPT
from signalforge_collector.web.client import Web
from signalforge_collector.web.replies import Reply
from signalforge_shared import addresses
from signalforge_shared.config.sources import (
    ArxivSettings,
    BlueskySettings,
    CisaKevSettings,
    FeedSettings,
    FredSettings,
    GitHubSettings,
    HackerNewsSettings,
    ImapSettings,
    MastodonSettings,
    PageSettings,
    RedditSettings,
    SourceSettings,
    YouTubeSettings,
    site_of,
)
from signalforge_shared.errors import BadInputError

_FEED_TYPES = (
    "application/rss+xml",
    "application/atom+xml",
    "application/feed+json",
    "application/rdf+xml",
)
_USUAL_PLACES = ("/feed", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml")
_CHANNEL_ID = re.compile(r'youtube\.com/channel/(UC[\w-]{22})"')
_PREVIEWED = 5


@dataclass(frozen=True)
class Found:
    source: SourceSettings
    way: listing.Way | None = None
    """How the list of a page without a feed was found."""
    total: int = 0
    preview: list[Entry] = field(default_factory=list)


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
    if found := re.fullmatch(r"bsky\.app/profile/([\w-]+(?:\.[\w-]+)+|did:[\w:.-]+)", place):
        return BlueskySettings(account=found[1])
    if re.match(r"cisa\.gov/.*known.exploited.vulnerabilities", place):
        return CisaKevSettings()
    return (
        HackerNewsSettings()
        if place in ("news.ycombinator.com", "news.ycombinator.com/news")
        else None
    )


def account(given: str) -> SourceSettings | None:
    """The source for `@name@server`, `@name.bsky.social` or `imaps://user@host/folder`."""
    if re.fullmatch(r"@[\w.-]+@[\w.-]+", given):
        return MastodonSettings(account=given[1:])
    if re.fullmatch(r"@[\w-]+(?:\.[\w-]+)+", given):
        return BlueskySettings(account=given[1:])
    return _mail_folder(given) if re.match("imaps?://", given) else None


def mastodon_profile(url: str) -> MastodonSettings | None:
    """The account that this address would mean. Other sites have such addresses too."""
    parts = urlsplit(url)
    found = re.fullmatch(r"/@([\w.-]+)(@[\w.-]+)?/?", parts.path)
    if not found or found[1].endswith(".rss") or not re.fullmatch(r"[\w.-]+(:\d+)?", parts.netloc):
        return None
    if found[2]:  # one server's view of an account on another
        return MastodonSettings(account=found[1] + found[2])
    plain = f"http://{parts.netloc}" if parts.scheme == "http" else None
    return MastodonSettings(account=f"{found[1]}@{parts.netloc}", base_url=plain)


async def find(web: Web, url: str) -> Found:
    """What there is to follow at an address: an account, a feed, or else the page's own list."""
    if profile := mastodon_profile(url):
        with contextlib.suppress(SourceError):
            await mastodon.account_id(web, profile, {})
            return Found(profile)
    page = await _fetch(web, url)
    try:
        return Found(await _feed_of(web, url, page))
    except NotAFeedError as no_feed:
        if found := await _list_of(web, PageSettings(url=url), page):
            return found
        raise NotAFeedError(
            f"{no_feed} It shows no list of articles either: try --selector."
        ) from None


async def find_list(web: Web, source: PageSettings) -> Found:
    """The page's own list, whether or not it has a feed."""
    if found := await _list_of(web, source, await _fetch(web, source.url)):
        return found
    if source.selector:
        raise NotAFeedError("The selector matches nothing on the page.")
    raise NotAFeedError("The page shows no list of articles: try --selector.")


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
    return await _feed_of(web, url, await _fetch(web, url))


async def _fetch(web: Web, url: str) -> Reply:
    reply = await web.request(url, headers={"accept": ACCEPT})
    reply.require_success()
    return reply


async def _list_of(web: Web, source: PageSettings, page: Reply) -> Found | None:
    if not page.body.strip():
        return None
    shown = await asyncio.to_thread(listing.read, page, source.selector, datetime.UTC)
    source = source.model_copy(update={"name": shown.title or None})
    if shown.entries:
        return Found(source, shown.way, len(shown.entries), shown.entries[:_PREVIEWED])
    with contextlib.suppress(SourceError):
        if not source.selector and (listed := await sitemaps.find(web, source.url, datetime.UTC)):
            preview = [
                await sitemaps.described(web, entry, source.url, datetime.UTC) or entry
                for entry in listed[:_PREVIEWED]
            ]
            return Found(source, "sitemap", len(listed), preview)
    return None


def _mail_folder(url: str) -> ImapSettings:
    try:
        parts = urlsplit(url)
        folder = ImapSettings(
            host=parts.hostname or "",
            port=parts.port,
            username=unquote(parts.username or ""),
            folder=unquote(parts.path.strip("/")),
            security="tls" if parts.scheme == "imaps" else "starttls",
        )
    except ValueError:
        raise BadInputError("Give a mail folder as imaps://USER@HOST/FOLDER.") from None
    if parts.password:
        raise BadInputError(f"Leave the password out, and put it in {folder.password_env}.")
    return folder


async def _feed_of(web: Web, url: str, reply: Reply) -> FeedSettings:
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
