"""A Bluesky account, through the public API, which needs no login."""

from pydantic import AwareDatetime, BaseModel

from signalforge_collector import markup
from signalforge_collector.failures import SourceError, ThrottledError
from signalforge_collector.feeds import dates
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources import posts
from signalforge_collector.sources.interface import MOST_PAGES, Harvest, Harvests, Visit, under
from signalforge_collector.web.replies import Reply, number
from signalforge_shared.config.sources import BlueskySettings

_GAP_SECONDS = 0.2
_PAGE = 100


class Cursor(BaseModel):
    newest: AwareDatetime | None = None


class _Bytes(Lenient):
    byteStart: int
    byteEnd: int


class _Feature(Lenient):
    uri: str = ""


class _Facet(Lenient):
    index: _Bytes
    features: tuple[_Feature, ...] = ()


class _Record(Lenient):
    text: str = ""
    createdAt: str = ""
    langs: tuple[str, ...] = ()
    facets: tuple[_Facet, ...] = ()
    reply: object = None


class _External(Lenient):
    uri: str
    title: str = ""
    description: str = ""


class _Embed(Lenient):
    external: _External | None = None
    media: "_Embed | None" = None
    """Holds the link of a post that also quotes another."""


class _Author(Lenient):
    did: str


class _Post(Lenient):
    uri: str
    author: _Author
    record: _Record
    indexedAt: AwareDatetime
    embed: _Embed = _Embed()


class _Shown(Lenient):
    post: _Post
    reason: object = None
    """Why a post is out of its place: it is a repost, or pinned."""


class _Page(Lenient):
    feed: tuple[object, ...]
    cursor: str = ""


async def collect(settings: BlueskySettings, visit: Visit) -> Harvests:
    newest = Cursor.model_validate(visit.cursor).newest
    since, page_after = newest or visit.oldest, ""
    for _ in range(MOST_PAGES):
        page, harvest = (await _ask(settings, visit, page_after)).read(_Page), Harvest()
        times = []
        for shown in each(_Shown, page.feed, harvest.dropped):
            if shown.reason or shown.post.record.reply:
                harvest.dropped["repost_or_reply"] += 1
            else:
                harvest.entries += posts.entries(_post(shown.post))
                times.append(shown.post.indexedAt)
        yield harvest
        newest = max(filter(None, [newest, *times]), default=None)
        page_after = page.cursor
        if not page_after or (since and times and min(times) <= since):
            break
    yield Harvest(cursor=Cursor(newest=newest))


async def _ask(settings: BlueskySettings, visit: Visit, after: str) -> Reply:
    wanted = {"actor": settings.account.removeprefix("@"), "filter": "posts_no_replies"}
    reply = await visit.paced(
        under(settings.base_url, "/xrpc/app.bsky.feed.getAuthorFeed"),
        _GAP_SECONDS,
        params=wanted | {"limit": _PAGE} | ({"cursor": after} if after else {}),
    )
    if reply.status == 429 and (reset := number(reply.headers.get("ratelimit-reset"))):
        raise ThrottledError(reset - visit.now.timestamp())
    if reply.status == 400:
        raise SourceError("Bluesky has no such account, or it is closed.")
    return reply


def _post(post: _Post) -> posts.Post:
    link = (post.embed.media or post.embed).external
    return posts.Post(
        id=post.uri,
        # A handle can change, and the DID cannot.
        url=f"https://bsky.app/profile/{post.author.did}/post/{post.uri.rpartition('/')[2]}",
        text=markup.plain(_without_links(post.record)),
        published=dates.read(post.record.createdAt) or post.indexedAt,
        lang=next(iter(post.record.langs), None),
        card=posts.Card(link.uri, link.title, link.description) if link else None,
    )


def _without_links(record: _Record) -> str:
    """The text shows an address cut short. A facet says where, counting in bytes of UTF-8."""
    text = record.text.encode(errors="replace")
    for facet in sorted(record.facets, key=lambda facet: -facet.index.byteStart):
        start, end = facet.index.byteStart, facet.index.byteEnd
        shown = text[start:end].decode(errors="ignore").rstrip(".…")
        if "." in shown and any(shown in feature.uri for feature in facet.features):
            text = text[:start] + text[end:]
    return text.decode(errors="ignore")
