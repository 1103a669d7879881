"""OSV's advisories for named packages, each checked against CISA's exploited flaws."""

import asyncio
import datetime
import re
from collections import Counter
from dataclasses import dataclass

from pydantic import AwareDatetime, BaseModel

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources import cisa_kev, flaws
from signalforge_collector.sources.interface import MOST_PAGES, Harvest, Harvests, Visit, under
from signalforge_shared.config.sources import OsvSettings

_GAP_SECONDS = 0.1


class Cursor(BaseModel):
    first_names: dict[str, str] = {}
    """For each id, the one that its flaw had when it was first seen. A CVE often comes later."""
    exploited: dict[str, datetime.date | None] = {}
    """When CISA listed each CVE that has been looked up, if it has."""


class _Event(Lenient):
    fixed: str = ""


class _Range(Lenient):
    type: str
    events: tuple[_Event, ...] = ()


class _Package(Lenient):
    name: str = ""


class _Affected(Lenient):
    package: _Package = _Package()
    ranges: tuple[_Range, ...] = ()


class _Advisory(Lenient):
    id: str
    modified: AwareDatetime
    published: AwareDatetime | None = None
    withdrawn: AwareDatetime | None = None
    aliases: tuple[str, ...] = ()
    upstream: tuple[str, ...] = ()
    """Where a distribution's advisory names its CVEs."""
    summary: str = ""
    details: str = ""
    affected: tuple[_Affected, ...] = ()
    database_specific: dict[str, object] = {}


class _Page(Lenient):
    vulns: tuple[object, ...] = ()
    next_page_token: str = ""


@dataclass(frozen=True)
class _Flaw:
    """Several databases describe one flaw, each in an advisory of its own."""

    first_name: str
    advisories: list[_Advisory]

    @property
    def cve(self) -> str | None:
        names = (name for a in self.advisories for name in (a.id, *a.aliases, *a.upstream))
        return min((name for name in names if name.startswith("CVE-")), default=None)

    @property
    def clearest(self) -> _Advisory:
        return min(self.advisories, key=lambda advisory: (not advisory.summary, advisory.id))

    def fixed_versions(self, package: str) -> list[str]:
        """A range of commits is left out, since nobody can install a hash."""
        return [
            event.fixed
            for advisory in self.advisories
            for affected in advisory.affected
            if _normalised(affected.package.name) == _normalised(package)
            for versions in affected.ranges
            if versions.type != "GIT"
            for event in versions.events
            if event.fixed
        ]


async def collect(settings: OsvSettings, visit: Visit) -> Harvests:
    cursor = Cursor.model_validate(visit.cursor)
    harvest = Harvest(cursor=cursor)
    found: list[tuple[str, _Flaw]] = []
    for package, version in map(_name_and_version, settings.packages):
        advisories = await _advisories(settings, visit, package, version, harvest.dropped)
        found += [(package, flaw) for flaw in _flaws(advisories, cursor.first_names)]
    if settings.check_exploited and (cves := [flaw.cve for _, flaw in found if flaw.cve]):
        try:
            listed = await _listed_by_cisa(settings, visit)
            cursor.exploited |= {cve: listed.get(cve) for cve in cves}
        except SourceError as error:
            harvest.warning = f"CISA's list of exploited flaws could not be read. {error}"
    harvest.entries = [_entry(package, flaw, cursor, visit.now) for package, flaw in found]
    yield harvest


async def _advisories(
    settings: OsvSettings, visit: Visit, package: str, version: str, dropped: Counter[str]
) -> list[_Advisory]:
    query: dict[str, object] = {"package": {"name": package, "ecosystem": settings.ecosystem}}
    query |= {"version": version} if version else {}
    found = []
    for _ in range(MOST_PAGES):
        reply = await visit.paced(under(settings.base_url, "/v1/query"), _GAP_SECONDS, json=query)
        if reply.status == 400 and reply.mentions("ecosystem"):
            raise SourceError(
                f'OSV has no ecosystem "{settings.ecosystem}". It wants its own spelling, such as '
                "PyPI, npm, Go, crates.io, Maven, NuGet or RubyGems."
            )
        page = await asyncio.to_thread(reply.read, _Page)
        found += each(_Advisory, page.vulns, dropped)
        if not page.next_page_token:
            break
        query["page_token"] = page.next_page_token
    dropped["withdrawn"] += sum(bool(advisory.withdrawn) for advisory in found)
    return [advisory for advisory in found if not advisory.withdrawn]


async def _listed_by_cisa(settings: OsvSettings, visit: Visit) -> dict[str, datetime.date]:
    reply = await visit.web.request(settings.exploited_url)
    listed = await asyncio.to_thread(cisa_kev.read, reply, Counter())
    return {flaw.cveID: flaw.dateAdded for flaw in listed}


def _flaws(advisories: list[_Advisory], first_names: dict[str, str]) -> list[_Flaw]:
    """Group the advisories that are aliases of each other, and note their names."""
    grouped: dict[str, _Flaw] = {}
    for advisory in sorted(advisories, key=lambda advisory: -len(advisory.aliases)):
        names = (advisory.id, *advisory.aliases)
        first = next((first_names[name] for name in names if name in first_names), advisory.id)
        first_names.update({name: first for name in names if name not in first_names})
        grouped.setdefault(first, _Flaw(first, [])).advisories.append(advisory)
    return list(grouped.values())


def _entry(package: str, flaw: _Flaw, cursor: Cursor, now: datetime.datetime) -> Entry:
    advisory, name = flaw.clearest, flaw.cve or flaw.clearest.id
    details = markup.from_markdown(advisory.details)
    summary = advisory.summary or markup.opening_words(details).raw or "Security flaw"
    external_id, title = f"{package} {flaw.first_name}", flaws.title(package, summary, name)
    published = min(each.published or each.modified for each in flaw.advisories)
    said = [flaws.fix(name, {package: flaw.fixed_versions(package)})]
    # Attacks on an old flaw are news of their own, even if its advisory was skipped as history.
    if listed_on := cursor.exploited.get(name):
        external_id, title = f"{external_id} exploited", f"{title} is exploited, CISA says"
        published = max(published, cisa_kev.listed_at(listed_on, now))
        said.append(flaws.exploited(name))
    elif name in cursor.exploited:
        said.append(flaws.not_known_exploited(name))
    if isinstance(severity := advisory.database_specific.get("severity"), str):
        said.append(f"{name} is rated {severity.lower()}.")
    return Entry(
        external_id=external_id,
        url=f"https://osv.dev/vulnerability/{advisory.id}",
        title=markup.title(title),
        text=markup.plain("\n".join([*said, details.raw])),
        published=published,
        firsthand=True,
        exact_id=True,
        complete=True,
    )


def _name_and_version(package: str) -> tuple[str, str]:
    """The name of a scoped npm package begins with an @ of its own."""
    name, *version = re.split(r"(?<=.)@|==", package, maxsplit=1)
    return name.strip(), "".join(version).strip()


def _normalised(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package.casefold())
