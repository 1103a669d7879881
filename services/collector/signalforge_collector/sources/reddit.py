"""A subreddit: through the API with credentials, and otherwise through its Atom feed."""

import base64
import datetime
from decimal import Decimal

from pydantic import AwareDatetime, BaseModel

from signalforge_collector import markup
from signalforge_collector.entries import Entry, Reading
from signalforge_collector.failures import SourceError, ThrottledError
from signalforge_collector.feeds import documents, subreddits
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources.interface import MOST_PAGES, Harvest, Harvests, Visit, under
from signalforge_collector.web.replies import Reply, number
from signalforge_shared.config.sources import RedditSettings

_API_GAP_SECONDS = 0.6  # 100 a minute
_FEED_GAP_SECONDS = 6
_RISING = datetime.timedelta(days=1)  # posts are read again for this long, as their scores grow
_REFUSALS = (301, 302, 303, 307, 308, 401, 403, 404, 410)
_HOW = "ask Reddit to approve an application at reddit.com/prefs/apps"


class Cursor(BaseModel):
    read_until: AwareDatetime | None = None


class _Token(Lenient):
    access_token: str


class _Post(Lenient):
    name: str
    title: str
    permalink: str
    created_utc: AwareDatetime
    url: str = ""
    selftext: str = ""
    is_self: bool = False
    removed_by_category: str = ""
    score: int | None = None
    num_comments: int | None = None


class _Child(Lenient):
    data: _Post


class _Children(Lenient):
    children: tuple[object, ...]
    after: str = ""


class _Listing(Lenient):
    data: _Children


async def collect(settings: RedditSettings, visit: Visit) -> Harvests:
    agent = "python:signalforge:1" + f" (by /u/{settings.username})" * bool(settings.username)
    if not (settings.min_score or visit.key(settings.client_id_env)):
        yield await _from_feed(settings, visit, agent)
        return
    read_until = Cursor.model_validate(visit.cursor).read_until
    since = read_until - _RISING if read_until else visit.oldest
    token, after = await _token(settings, visit, agent), ""
    for _ in range(MOST_PAGES):
        reply = await _listing(settings, visit, agent, token, after)
        if reply.status == 401:
            token = await _token(settings, visit, agent)
            reply = await _listing(settings, visit, agent, token, after)
        _require_success(reply)
        listing, harvest = reply.read(_Listing).data, Harvest()
        posts = [child.data for child in each(_Child, listing.children, harvest.dropped)]
        for post in posts:
            if post.removed_by_category or post.selftext in ("[deleted]", "[removed]"):
                harvest.dropped["removed"] += 1
            elif settings.min_score and (post.score or 0) < settings.min_score:
                harvest.dropped["below_min_score"] += 1
            else:
                harvest.entries.append(_entry(post, visit.now))
        yield harvest
        after = listing.after
        if not after or not posts or (since and posts[-1].created_utc < since):
            break
        if (number(reply.headers.get("x-ratelimit-remaining")) or 0) < 1 and (
            wait := _reset(reply)
        ):
            raise ThrottledError(wait)
    yield Harvest(cursor=Cursor(read_until=visit.now))


async def _token(settings: RedditSettings, visit: Visit, agent: str) -> str:
    names = (settings.client_id_env, settings.client_secret_env)
    login = ":".join(visit.required_key(name, _HOW) for name in names)
    reply = await visit.paced(
        under(settings.base_url, "/api/v1/access_token"),
        _API_GAP_SECONDS,
        form={"grant_type": "client_credentials"},
        headers={
            "authorization": f"Basic {base64.b64encode(login.encode()).decode()}",
            "user-agent": agent,
        },
    )
    if reply.status == 401:
        raise SourceError(f"Reddit did not accept {' and '.join(names)}.")
    _require_success(reply)
    return reply.read(_Token).access_token


async def _listing(
    settings: RedditSettings, visit: Visit, agent: str, token: str, after: str
) -> Reply:
    return await visit.paced(
        under(settings.api_url, f"/r/{settings.subreddit}/new"),
        _API_GAP_SECONDS,
        params={"limit": 100, "raw_json": 1} | ({"after": after} if after else {}),
        headers={"authorization": f"bearer {token}", "user-agent": agent},
        follow=False,
    )


def _require_success(reply: Reply) -> None:
    if reply.status == 429 and (wait := _reset(reply)):
        raise ThrottledError(wait)
    if reply.status == 404 or _leads_to_search(reply):
        raise SourceError("Reddit has no such subreddit.")
    reply.require_success()


def _leads_to_search(reply: Reply) -> bool:
    """This is how Reddit answers an unknown name."""
    return "/subreddits/search" in reply.headers.get("location", "").partition("?")[0]


def _reset(reply: Reply) -> float | None:
    return number(reply.headers.get("x-ratelimit-reset"))


def _entry(post: _Post, now: datetime.datetime) -> Entry:
    thread = f"https://www.reddit.com{post.permalink}"
    counts = {"points": post.score, "comments": post.num_comments}
    outside = not post.is_self and post.url.startswith("http")
    return Entry(
        external_id=post.name,
        url=post.url if outside else thread,
        title=markup.title(post.title),
        text=markup.from_markdown(post.selftext),
        published=post.created_utc,
        discussions=(thread,),
        readings=tuple(
            Reading(value=Decimal(n), unit=unit, text=f"{n:,} {unit}", time=now, source="Reddit")
            for unit, n in counts.items()
            if n is not None
        ),
        secondhand=True,
        complete=not outside,
    )


async def _from_feed(settings: RedditSettings, visit: Visit, agent: str) -> Harvest:
    reply = await visit.paced(
        under(settings.base_url, f"/r/{settings.subreddit}/new/.rss"),
        _FEED_GAP_SECONDS,
        params={"limit": 100},
        headers={"user-agent": agent},
        follow=False,
    )
    refusal = SourceError(
        f"Reddit gave no feed (HTTP {reply.status}), and is reported to have closed its feeds to "
        f"anonymous readers. Set {settings.client_id_env} and {settings.client_secret_env}: {_HOW}."
    )
    if reply.status in _REFUSALS and not _leads_to_search(reply):
        raise refusal
    _require_success(reply)
    try:
        feed = documents.read(reply)
    except documents.NotAFeedError:  # a page that asks the reader to sign in
        raise refusal from None
    entries = [*map(subreddits.as_shared_link, feed.entries, feed.originals)]
    return Harvest(entries, dropped=feed.dropped)
