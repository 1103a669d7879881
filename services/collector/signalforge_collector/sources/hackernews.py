"""Hacker News, through Algolia's search."""

import datetime
import re
from decimal import Decimal

from pydantic import AwareDatetime, BaseModel

from signalforge_collector import markup
from signalforge_collector.entries import Entry, Reading
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources.interface import MOST_PAGES, Harvest, Harvests, Visit, under
from signalforge_shared.config.sources import HackerNewsSettings

# A story that had one point at the last visit may matter now, so this much is read again.
_RISING = datetime.timedelta(days=2)
_LONGEST_CATCH_UP = datetime.timedelta(days=14)
_GAP_SECONDS = 0.4  # 10,000 requests an hour
_PAGE = 1000


class Cursor(BaseModel):
    read_until: AwareDatetime | None = None


class _Hit(Lenient):
    objectID: str
    created_at_i: int
    title: str = ""
    url: str = ""
    story_text: str = ""
    points: int | None = None
    num_comments: int | None = None


class _Page(Lenient):
    hits: tuple[object, ...]


async def collect(settings: HackerNewsSettings, visit: Visit) -> Harvests:
    read_until = Cursor.model_validate(visit.cursor).read_until
    since = read_until - _RISING if read_until else visit.oldest
    earliest = visit.now - _LONGEST_CATCH_UP
    bounds = [f"created_at_i>{int(max(since or earliest, earliest).timestamp())}"]
    seen: set[str] = set()
    for _ in range(MOST_PAGES):
        reply = await visit.paced(
            under(settings.base_url, "/api/v1/search_by_date"),
            _GAP_SECONDS,
            params={
                "tags": "story",
                "query": settings.query,
                "hitsPerPage": _PAGE,
                "numericFilters": ",".join(bounds),  # a filter on points is sometimes refused
            },
        )
        harvest = Harvest()
        hits = [
            h for h in each(_Hit, reply.read(_Page).hits, harvest.dropped) if h.objectID not in seen
        ]
        if not hits:
            break
        for hit in hits:
            seen.add(hit.objectID)
            if not _has_every_word(hit, settings.query):
                harvest.dropped["off_query"] += 1
            elif (hit.points or 0) < settings.min_points:
                harvest.dropped["below_min_points"] += 1
            else:
                harvest.entries.append(_entry(hit, visit.now))
        yield harvest
        # A query reaches only 1,000 hits, so the next page is the next query.
        bounds[1:] = [f"created_at_i<={min(hit.created_at_i for hit in hits)}"]
    yield Harvest(cursor=Cursor(read_until=visit.now))


def _has_every_word(hit: _Hit, query: str) -> bool:
    """The service matches the last word as a prefix: "AI" finds airlines."""
    text = f"{hit.title} {hit.story_text} {hit.url}"
    return all(
        re.search(rf"(?<!\w){re.escape(word)}s?(?!\w)", text, re.I) for word in query.split()
    )


def _entry(hit: _Hit, now: datetime.datetime) -> Entry:
    thread = f"https://news.ycombinator.com/item?id={hit.objectID}"
    counts = {"points": hit.points, "comments": hit.num_comments}
    return Entry(
        external_id=hit.objectID,
        url=hit.url or thread,
        title=markup.title(hit.title),
        text=markup.from_html(hit.story_text),
        published=datetime.datetime.fromtimestamp(hit.created_at_i, datetime.UTC),
        discussions=(thread,),
        readings=tuple(
            Reading(
                value=Decimal(n), unit=unit, text=f"{n:,} {unit}", time=now, source="Hacker News"
            )
            for unit, n in counts.items()
            if n is not None
        ),
        secondhand=True,
        complete=not hit.url,
    )
