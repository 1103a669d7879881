"""A YouTube channel: through the Data API with a key, and otherwise through its feed."""

import datetime
import zoneinfo
from decimal import Decimal

from pydantic import AwareDatetime, BaseModel

from signalforge_collector import markup
from signalforge_collector.entries import Entry, Reading
from signalforge_collector.failures import SourceError, ThrottledError
from signalforge_collector.feeds import documents
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources.interface import MOST_PAGES, Harvest, Harvests, Visit, under
from signalforge_shared.config.sources import YouTubeSettings

_GAP_SECONDS = 0.2
_QUOTA_ZONE = zoneinfo.ZoneInfo("America/Los_Angeles")
_HOW = "enable the YouTube Data API in Google's Cloud console, or give the channel's UC… id"


class Cursor(BaseModel):
    channel_id: str = ""
    newest: AwareDatetime | None = None


class _Channel(Lenient):
    id: str


class _Resource(Lenient):
    videoId: str


class _Snippet(Lenient):
    title: str
    publishedAt: AwareDatetime
    resourceId: _Resource
    description: str = ""


class _Upload(Lenient):
    snippet: _Snippet


class _Page(Lenient):
    items: tuple[object, ...] = ()
    nextPageToken: str = ""


async def collect(settings: YouTubeSettings, visit: Visit) -> Harvests:
    if not settings.channel.startswith("@") and not visit.key(settings.api_key_env):
        yield await _from_feed(settings, visit)
        return
    cursor = Cursor.model_validate(visit.cursor)
    cursor.channel_id = cursor.channel_id or await _channel_id(settings, visit)
    since, token = cursor.newest or visit.oldest, ""
    for _ in range(MOST_PAGES):
        uploads = {
            "part": "snippet",
            "playlistId": "UU" + cursor.channel_id[2:],
            "maxResults": "50",
        }
        page = await _ask(settings, visit, "playlistItems", uploads | {"pageToken": token})
        harvest = Harvest()
        videos = [upload.snippet for upload in each(_Upload, page.items, harvest.dropped)]
        harvest.entries = [_entry(video) for video in videos]
        yield harvest
        times = [video.publishedAt for video in videos]
        cursor.newest = max(filter(None, [cursor.newest, *times]), default=None)
        token = page.nextPageToken
        if not token or not times or (since and min(times) <= since):
            break
    yield Harvest(cursor=cursor)


async def _channel_id(settings: YouTubeSettings, visit: Visit) -> str:
    if not settings.channel.startswith("@"):
        return settings.channel
    page = await _ask(settings, visit, "channels", {"part": "id", "forHandle": settings.channel})
    if not (channels := each(_Channel, page.items, Harvest().dropped)):
        raise SourceError(f"YouTube has no channel with the handle {settings.channel}.")
    return channels[0].id


async def _ask(settings: YouTubeSettings, visit: Visit, what: str, params: dict[str, str]) -> _Page:
    params |= {"key": visit.required_key(settings.api_key_env, _HOW)}
    reply = await visit.paced(
        under(settings.api_url, f"/youtube/v3/{what}"),
        _GAP_SECONDS,
        params={name: value for name, value in params.items() if value},
    )
    if reply.status == 403 and reply.mentions("quotaExceeded"):
        tomorrow = visit.now.astimezone(_QUOTA_ZONE).date() + datetime.timedelta(days=1)
        midnight = datetime.datetime.combine(tomorrow, datetime.time(), _QUOTA_ZONE)
        raise ThrottledError((midnight - visit.now).total_seconds())
    if reply.status == 400:
        raise SourceError(f"YouTube did not accept the key in {settings.api_key_env}.")
    return reply.read(_Page)


def _entry(video: _Snippet) -> Entry:
    return Entry(
        external_id=f"yt:video:{video.resourceId.videoId}",
        url=f"https://www.youtube.com/watch?v={video.resourceId.videoId}",
        title=markup.title(video.title),
        text=markup.plain(video.description),
        published=video.publishedAt,
        complete=True,
    )


async def _from_feed(settings: YouTubeSettings, visit: Visit) -> Harvest:
    url = under(settings.base_url, "/feeds/videos.xml")
    reply = await visit.paced(url, _GAP_SECONDS, params={"channel_id": settings.channel})
    if reply.status == 404:
        raise SourceError(
            "YouTube has no feed for it now. That happens to valid channels for days."
        )
    reply.require_success()
    feed = documents.read(reply)
    harvest = Harvest(dropped=feed.dropped, title=feed.title)
    for entry, original in zip(feed.entries, feed.originals, strict=True):
        statistics = original.get("media_statistics")
        views = str(statistics.get("views")) if isinstance(statistics, dict) else ""
        readings = (_views(int(views), visit.now),) if views.isdecimal() else ()
        harvest.entries.append(entry.model_copy(update={"readings": readings, "complete": True}))
    return harvest


def _views(count: int, now: datetime.datetime) -> Reading:
    return Reading(
        value=Decimal(count), unit="views", text=f"{count:,} views", time=now, source="YouTube"
    )
