"""GitHub's releases, new tags and security advisories."""

import re
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from decimal import Decimal

from pydantic import AwareDatetime, BaseModel

from signalforge_collector import markup
from signalforge_collector.entries import Entry, Reading
from signalforge_collector.failures import SourceError, ThrottledError
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources import flaws
from signalforge_collector.sources.interface import MOST_PAGES, Harvest, Harvests, Visit, under
from signalforge_collector.web.replies import Reply, number
from signalforge_shared.config.sources import GitHubAdvisoriesSettings, GitHubSettings, site_of

_GAP_SECONDS = 0.25
_SECONDARY_LIMIT_SECONDS = 120
# Maintainers write the fixed versions freely: "1.2.3, 2.0.1", ">= 1.2.3" or "None".
_VERSION = re.compile(r"(?<![\w.])v?\d[\w+-]*(?:\.[\w+-]+)*")


class _HiddenError(SourceError):
    """GitHub does not tell what is missing from what it will not show."""


class Cursor(BaseModel):
    etags: dict[str, str] = {}
    newest: dict[str, AwareDatetime] = {}
    tags: list[str] | None = None
    """The names that are not news. Tags have no date, so the first visit only learns them."""


class _Release(Lenient):
    id: int
    tag_name: str
    name: str = ""
    body: str = ""
    html_url: str = ""
    draft: bool = False
    prerelease: bool = False
    published_at: AwareDatetime | None = None


class _Tag(Lenient):
    name: str


class _Score(Lenient):
    score: Decimal | None = None
    vector_string: str = ""  # without one it is not scored, although the score reads 0.0


class _Scores(Lenient):
    cvss_v4: _Score = _Score()
    cvss_v3: _Score = _Score()


class _Package(Lenient):
    name: str = ""


class _Vulnerable(Lenient):
    package: _Package = _Package()
    # The global list has the first of these, and a repository's own list the second.
    first_patched_version: str = ""
    patched_versions: str = ""


class _Advisory(Lenient):
    ghsa_id: str
    summary: str
    published_at: AwareDatetime | None = None
    updated_at: AwareDatetime | None = None
    withdrawn_at: AwareDatetime | None = None
    cve_id: str = ""
    description: str = ""
    severity: str = "unrated"
    state: str = "published"
    html_url: str = ""
    cvss: _Score = _Score()
    cvss_severities: _Scores = _Scores()
    vulnerabilities: tuple[_Vulnerable, ...] = ()


async def collect(settings: GitHubSettings, visit: Visit) -> Harvests:
    api = _Api(settings, visit, Cursor.model_validate(visit.cursor))
    path = f"/repos/{settings.repo}"
    if "releases" in settings.watch:
        yield await _releases(settings, api, f"{path}/releases")
    if "tags" in settings.watch:
        yield await _tags(settings, api, f"{path}/tags")
    if "advisories" in settings.watch:
        yield await _own_advisories(settings, api, path)


async def collect_advisories(settings: GitHubAdvisoriesSettings, visit: Visit) -> Harvests:
    filters = {"ecosystem": settings.ecosystem}
    if settings.affects:
        filters["affects"] = ",".join(settings.affects)
    api = _Api(settings, visit, Cursor.model_validate(visit.cursor))
    yield await _advisories(api, "/advisories", filters, repo="")


@dataclass(frozen=True)
class _Api:
    settings: GitHubSettings | GitHubAdvisoriesSettings
    visit: Visit
    cursor: Cursor

    async def pages(self, path: str, filters: dict[str, str]) -> AsyncIterator[list[object]]:
        headers, etag = self._headers(), self.cursor.etags.get(path)
        reply = await self.visit.paced(
            under(self.settings.base_url, path),
            _GAP_SECONDS,
            params={"per_page": 100} | filters,
            headers=headers | ({"if-none-match": etag} if etag else {}),
        )
        if reply.status == 304:
            return
        if reply.status == 200:
            self.cursor.etags[path] = reply.headers.get("etag", "")
        for _ in range(MOST_PAGES):
            self._require_success(reply)
            yield reply.read(list[object])
            if not reply.next_page or site_of(reply.next_page) != self.settings.site:
                return
            reply = await self.visit.paced(reply.next_page, _GAP_SECONDS, headers=headers)

    async def require_visible(self, path: str) -> None:
        url = under(self.settings.base_url, path)
        reply = await self.visit.paced(url, _GAP_SECONDS, headers=self._headers())
        self._require_success(reply)
        reply.require_success()

    def reaches_back(self, path: str, dates: list[AwareDatetime]) -> bool:
        """Whether a page, newest first, gets to what is known or is history."""
        known = self.cursor.newest.get(path) or self.visit.oldest
        return bool(known and dates and min(dates) <= known)

    def _headers(self) -> dict[str, str]:
        headers = {"accept": "application/vnd.github+json", "x-github-api-version": "2022-11-28"}
        if token := self.visit.key(self.settings.token_env):
            headers["authorization"] = f"Bearer {token}"
        return headers

    def _require_success(self, reply: Reply) -> None:
        if reply.status in (403, 429):
            reset = number(reply.headers.get("x-ratelimit-reset"))
            if reply.retry_after is not None:
                raise ThrottledError(reply.retry_after)
            if reply.headers.get("x-ratelimit-remaining") == "0" and reset:
                raise ThrottledError(reset - self.visit.now.timestamp())
            if reply.mentions("rate limit"):
                raise ThrottledError(_SECONDARY_LIMIT_SECONDS)
        if reply.status == 401:
            raise SourceError(f"GitHub did not accept the token in {self.settings.token_env}.")
        if reply.status == 403:
            raise _HiddenError(
                f"GitHub does not show this to {self.settings.token_env} (HTTP 403)."
            )
        if reply.status == 404:
            raise _HiddenError(
                f"GitHub has no such repository, or it is private and {self.settings.token_env} "
                "cannot read it."
            )


async def _releases(settings: GitHubSettings, api: _Api, path: str) -> Harvest:
    harvest, released = Harvest(cursor=api.cursor), list[_Release]()
    async for page in api.pages(path, {}):
        found = each(_Release, page, harvest.dropped)
        released += found
        if api.reaches_back(path, [each.published_at for each in found if each.published_at]):
            break
    for release in released:
        if release.draft or not release.published_at:
            harvest.dropped["draft"] += 1
            continue
        newest = api.cursor.newest
        newest[path] = max(release.published_at, newest.get(path, release.published_at))
        if release.prerelease and not settings.prereleases:
            harvest.dropped["prerelease"] += 1
        else:
            harvest.entries.append(_release(settings.repo, release))
    if api.cursor.tags is not None:  # a tag that has a release is told once
        told = (release.tag_name for release in released if release.published_at)
        api.cursor.tags = sorted({*api.cursor.tags, *told})
    return harvest


def _release(repo: str, release: _Release) -> Entry:
    named = release.name and release.tag_name.lstrip("v") not in release.name
    return Entry(
        external_id=f"release {release.id}",
        url=release.html_url,
        title=markup.title(
            f"{repo} {release.tag_name} is released" + f": {release.name}" * bool(named)
        ),
        text=markup.from_markdown(release.body),
        published=release.published_at,
        firsthand=True,
        complete=True,
    )


async def _tags(settings: GitHubSettings, api: _Api, path: str) -> Harvest:
    dropped: Counter[str] = Counter()
    names = [tag.name async for page in api.pages(path, {}) for tag in each(_Tag, page, dropped)]
    known = set(names if api.cursor.tags is None else api.cursor.tags)
    api.cursor.tags = sorted({*known, *names})
    entries = [
        Entry(
            external_id=f"tag {name}",
            url=f"https://github.com/{settings.repo}/releases/tag/{name}",
            title=markup.title(f"{settings.repo} has the new tag {name}"),
            firsthand=True,
            complete=True,
        )
        for name in names
        if name not in known
    ]
    return Harvest(entries, api.cursor, dropped)


async def _own_advisories(settings: GitHubSettings, api: _Api, path: str) -> Harvest:
    """A private repository has none, and GitHub then answers as if it had no such repository."""
    try:
        return await _advisories(api, f"{path}/security-advisories", {}, settings.repo)
    except _HiddenError:
        if set(settings.watch) != {"advisories"}:  # its releases or tags have just been read
            return Harvest()
    await api.require_visible(path)
    return Harvest(warning="GitHub shows no advisories for it, as for any private repository.")


async def _advisories(api: _Api, path: str, filters: dict[str, str], repo: str) -> Harvest:
    harvest, dates = Harvest(cursor=api.cursor), list[AwareDatetime]()
    async for page in api.pages(path, filters | {"sort": "published", "direction": "desc"}):
        for advisory in each(_Advisory, page, harvest.dropped):
            if advisory.state != "published" or advisory.withdrawn_at or not advisory.published_at:
                harvest.dropped["unpublished"] += 1
            else:
                dates.append(advisory.published_at)
                harvest.entries.append(_advisory(advisory, advisory.published_at, repo))
        if api.reaches_back(path, dates):
            break
    if dates:
        api.cursor.newest[path] = max(dates)
    return harvest


def _advisory(advisory: _Advisory, published: AwareDatetime, repo: str) -> Entry:
    name, fixed = advisory.cve_id or advisory.ghsa_id, dict[str, list[str]]()
    for vulnerable in advisory.vulnerabilities:
        versions = vulnerable.first_patched_version or vulnerable.patched_versions
        fixed.setdefault(vulnerable.package.name or repo, []).extend(_VERSION.findall(versions))
    scores = (advisory.cvss_severities.cvss_v4, advisory.cvss_severities.cvss_v3, advisory.cvss)
    score = next((each.score for each in scores if each.vector_string), None)
    rating = f"{name} is rated {advisory.severity}"
    readings = []
    if score is not None:
        rating += f", with a CVSS score of {score}"
        time = advisory.updated_at or published
        readings.append(
            Reading(value=score, unit="CVSS", text=str(score), time=time, source="GitHub")
        )
    return Entry(
        external_id=advisory.ghsa_id,
        url=advisory.html_url,
        title=markup.title(flaws.title(repo or next(iter(fixed), ""), advisory.summary, name)),
        text=markup.from_markdown(f"{rating}.\n{flaws.fix(name, fixed)}\n{advisory.description}"),
        published=published,
        readings=tuple(readings),
        firsthand=True,
        complete=True,
    )
