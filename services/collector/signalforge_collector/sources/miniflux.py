"""A Miniflux server's entries, in the order of their ids."""

from collections import Counter

from pydantic import BaseModel

from signalforge_collector import markup, publishers
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import dates
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources.interface import MOST_PAGES, Harvest, Harvests, Visit, under
from signalforge_shared import addresses
from signalforge_shared.config.sources import MinifluxSettings

_PAGE = 100


class Cursor(BaseModel):
    after_entry_id: int = 0
    history_before: int = 0
    """The newest id at first contact. Only entries up to it are filtered by date."""


class _Feed(Lenient):  # the server also sends the feed's cookie, which must not be kept
    site_url: str = ""


class _Entry(Lenient):
    id: int
    title: str = ""
    url: str = ""
    comments_url: str = ""
    content: str = ""
    published_at: str = ""
    feed: _Feed = _Feed()


class _Page(Lenient):
    total: int
    entries: tuple[object, ...] = ()


async def collect(settings: MinifluxSettings, visit: Visit) -> Harvests:
    key = visit.required_key(
        settings.api_key_env, "create one in Miniflux under Settings, API Keys"
    )

    async def ask(dropped: Counter[str], **filters: str | int) -> list[_Entry]:
        if settings.category_id:
            filters["category_id"] = settings.category_id
        reply = await visit.web.request(
            under(settings.url, "/v1/entries"),
            params={"order": "id", "direction": "asc", "limit": _PAGE, **filters},
            headers={"x-auth-token": key},
        )
        if reply.status == 401:
            raise SourceError(f"Miniflux did not accept the key in {settings.api_key_env}.")
        return each(_Entry, reply.read(_Page).entries, dropped)

    cursor = Cursor.model_validate(visit.cursor)
    if visit.oldest and not visit.cursor:
        newest = await ask(Counter(), direction="desc", limit=1)
        cursor.history_before = newest[0].id if newest else 0
    for _ in range(MOST_PAGES):
        harvest, filters = Harvest(cursor=cursor), {"after_entry_id": cursor.after_entry_id}
        in_history = cursor.after_entry_id < cursor.history_before
        if in_history and visit.oldest:
            filters["published_after"] = int(visit.oldest.timestamp())
        found = await ask(harvest.dropped, **filters)
        harvest.entries = [_entry(entry) for entry in found]
        last = max((entry.id for entry in found), default=cursor.history_before)
        cursor.after_entry_id = max(cursor.after_entry_id, last)
        yield harvest
        if not found:
            return


def _entry(entry: _Entry) -> Entry:
    url, thread = addresses.clean(entry.url), addresses.clean(entry.comments_url)
    elsewhere = bool(thread) and publishers.domain_of(thread) != publishers.domain_of(url)
    return Entry(
        external_id=str(entry.id),
        url=url,
        title=markup.title(entry.title),
        text=markup.from_html(entry.content),
        published=dates.read(entry.published_at),
        outlet=entry.feed.site_url,
        discussions=(thread,) if elsewhere else (),
        secondhand=elsewhere,
    )
