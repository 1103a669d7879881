"""A news page or a changelog that has no feed."""

import asyncio
import datetime
import hashlib
import zoneinfo

from pydantic import BaseModel

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError
from signalforge_collector.pages import listing, sitemaps
from signalforge_collector.sources.interface import Harvest, Harvests, Visit
from signalforge_shared import ids
from signalforge_shared.config.sources import PageSettings

_PAGES_A_VISIT = 20  # the rest of a sitemap's new articles wait for the next visit
_RETRIED_FOR = datetime.timedelta(days=3)
_GAP_SECONDS = 0.3


class Cursor(BaseModel):
    digest: str = ""
    in_sitemap: set[str] | None = None
    """The articles that are not news. None unless the list comes from the sitemap."""


async def collect(settings: PageSettings, visit: Visit) -> Harvests:
    cursor, zone = Cursor.model_validate(visit.cursor), zoneinfo.ZoneInfo(settings.timezone)
    if cursor.in_sitemap is not None:
        yield await _from_sitemap(settings, visit, cursor.in_sitemap)
        return
    page = await visit.web.request(settings.url, headers={"accept": "text/html"})
    page.require_success()
    if (digest := hashlib.sha256(page.body).hexdigest()) == cursor.digest:
        return
    found = await asyncio.to_thread(listing.read, page, settings.selector, zone)
    if found.entries:
        entries = [_as_history_if_undated(entry, visit.oldest) for entry in found.entries]
        yield Harvest(entries, Cursor(digest=digest), title=markup.title(found.title) or None)
    elif settings.selector:
        raise SourceError("The selector matches nothing on the page.")
    elif cursor.digest:  # the sitemap would bring the site's whole archive as news
        raise SourceError("The page no longer shows a list of articles. Give it a selector.")
    else:
        yield await _from_sitemap(settings, visit, set())


async def _from_sitemap(settings: PageSettings, visit: Visit, known: set[str]) -> Harvest:
    zone, harvest = zoneinfo.ZoneInfo(settings.timezone), Harvest()
    if not (listed := await sitemaps.find(visit.web, settings.url, zone)):
        raise SourceError("Neither the page nor a sitemap lists any articles. Give it a selector.")
    new = [entry for entry in listed if ids.derive("", entry.url) not in known]
    wanted = [entry for entry in new if not visit.oldest or _is_since(entry, visit.oldest)]
    wanted = wanted[:_PAGES_A_VISIT]
    # Some sites date every page with their last build, so a first contact takes only the newest.
    done = {entry.url for entry in (new if visit.oldest else wanted)}
    harvest.dropped["too_old"] += len(done) - len(wanted)
    for entry in wanted:
        await visit.pacing.take_turn(settings.site, _GAP_SECONDS)
        if described := await sitemaps.described(visit.web, entry, settings.url, zone):
            harvest.entries.append(described)
        elif _is_since(entry, visit.now - _RETRIED_FOR):
            done.discard(entry.url)
        else:
            harvest.dropped["page_unavailable"] += 1
    harvest.cursor = Cursor(in_sitemap=known | {ids.derive("", url) for url in done})
    return harvest


def _is_since(entry: Entry, moment: datetime.datetime) -> bool:
    return bool(entry.published and entry.published >= moment)


def _as_history_if_undated(entry: Entry, oldest: datetime.datetime | None) -> Entry:
    """A page may list years of articles. At first contact, only a date can show that one is new."""
    if entry.published or not oldest:
        return entry
    return entry.model_copy(update={"published": oldest - datetime.timedelta(seconds=1)})
