"""CISA's catalogue of known exploited vulnerabilities. It is one file, with no paging."""

import asyncio
import datetime
import re
from collections import Counter

from pydantic import BaseModel, Field

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources import flaws
from signalforge_collector.sources.interface import Harvest, Harvests, Visit
from signalforge_collector.web.replies import Reply
from signalforge_shared.config.sources import CisaKevSettings

_PAGE = "https://www.cisa.gov/known-exploited-vulnerabilities-catalog?field_cve="


class Cursor(BaseModel):
    etag: str = ""
    known: set[str] = set()
    """CISA rewords old entries in bulk, which is no news, so each flaw is told only once."""


class Flaw(Lenient):
    cveID: str = Field(pattern=r"^CVE-\d{4}-\d{4,19}$")
    vendorProject: str
    product: str
    vulnerabilityName: str
    dateAdded: datetime.date
    shortDescription: str = ""
    requiredAction: str = ""
    knownRansomwareCampaignUse: str = ""


class _Catalogue(Lenient):
    vulnerabilities: tuple[object, ...]


async def collect(settings: CisaKevSettings, visit: Visit) -> Harvests:
    cursor = Cursor.model_validate(visit.cursor)
    unchanged = {"if-none-match": cursor.etag} if cursor.etag else {}
    reply = await visit.web.request(settings.url, headers=unchanged)
    if reply.status == 304:
        return
    harvest = Harvest()
    listed = await asyncio.to_thread(read, reply, harvest.dropped)
    for flaw in listed:
        if flaw.cveID in cursor.known:
            continue
        if _is_wanted(flaw, settings.products):
            harvest.entries.append(_entry(flaw, visit.now))
        else:
            harvest.dropped["other_product"] += 1
    known = cursor.known | {flaw.cveID for flaw in listed}
    harvest.cursor = Cursor(etag=reply.headers.get("etag", ""), known=known)
    yield harvest


def read(reply: Reply, dropped: Counter[str]) -> list[Flaw]:
    return each(Flaw, reply.read(_Catalogue).vulnerabilities, dropped)


def listed_at(day: datetime.date, now: datetime.datetime) -> datetime.datetime:
    """The catalogue gives only the day. Its end keeps a flaw from counting as older than it is."""
    return min(datetime.datetime.combine(day, datetime.time(23, 59), datetime.UTC), now)


def _is_wanted(flaw: Flaw, products: tuple[str, ...]) -> bool:
    name = f"{flaw.vendorProject} {flaw.product}"
    return not products or any(
        re.search(rf"(?<!\w){re.escape(product)}(?!\w)", name, re.IGNORECASE)
        for product in products
    )


def _entry(flaw: Flaw, now: datetime.datetime) -> Entry:
    by_ransomware = flaw.knownRansomwareCampaignUse == "Known"
    status = flaws.exploited(flaw.cveID, by_ransomware=by_ransomware)
    return Entry(
        external_id=flaw.cveID,
        url=_PAGE + flaw.cveID,
        title=markup.title(f"{flaw.vulnerabilityName} ({flaw.cveID}) is exploited, CISA says"),
        text=markup.plain(f"{flaw.shortDescription}\n{status}\n{flaw.requiredAction}"),
        published=listed_at(flaw.dateAdded, now),
        lang="en",
        firsthand=True,
        exact_id=True,
        complete=True,
    )
