"""Semantic Scholar: recent papers that match a search, and the citations of chosen ones."""

import datetime
import re
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from signalforge_collector import markup
from signalforge_collector.entries import Entry, Reading
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import dates
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources.interface import Harvest, Harvests, Visit, under
from signalforge_collector.sources.tracking import Tracked, in_digits
from signalforge_collector.web.replies import Reply
from signalforge_shared.config.sources import SemanticScholarSettings

_FIELDS = "title,abstract,externalIds,publicationDate,citationCount,url"
_INDEXING_LAG = datetime.timedelta(days=30)
_HYPHEN = re.compile("[-‐‑]")
_BATCH = 500
_PAGE = 100
_REACHABLE = 999  # the offset and the limit together must stay below 1,000


class Cursor(BaseModel):
    cited: dict[str, Tracked] = {}


class _Ids(Lenient):
    ArXiv: str = ""


class _Paper(Lenient):
    paperId: str
    title: str
    abstract: str = ""
    url: str = ""
    publicationDate: str = ""
    citationCount: int | None = None
    externalIds: _Ids = _Ids()

    @property
    def link(self) -> str:
        """The address by which the arXiv source knows it too."""
        arxiv = self.externalIds.ArXiv
        return f"https://arxiv.org/abs/{arxiv}" if arxiv else self.url


class _Page(Lenient):
    total: int
    data: tuple[object, ...] = ()
    next: int | None = None


async def collect(settings: SemanticScholarSettings, visit: Visit) -> Harvests:
    if not (settings.query or settings.papers):
        raise SourceError("It has nothing to look for: give it a query or some papers.")
    offset: int | None = 0
    while settings.query and offset is not None and offset < _REACHABLE:
        since = f"{visit.now - _INDEXING_LAG:%Y-%m-%d}:"
        # A hyphenated word matches nothing.
        search = {"query": _HYPHEN.sub(" ", settings.query), "publicationDateOrYear": since}
        paging = {"offset": offset, "limit": min(_PAGE, _REACHABLE - offset)}
        reply = await _ask(settings, visit, "search", search | paging)
        page, harvest = reply.read(_Page), Harvest()
        harvest.entries = [
            _found(paper, visit) for paper in each(_Paper, page.data, harvest.dropped)
        ]
        yield harvest
        offset = page.next if page.next and page.next > offset else None

    cursor = Cursor.model_validate(visit.cursor)
    for start in range(0, len(settings.papers), _BATCH):
        yield await _citations(settings, visit, settings.papers[start : start + _BATCH], cursor)


async def _ask(
    settings: SemanticScholarSettings,
    visit: Visit,
    path: str,
    params: dict[str, Any],
    body: Any = None,
) -> Reply:
    key = visit.key(settings.api_key_env)
    return await visit.paced(
        under(settings.base_url, f"/graph/v1/paper/{path}"),
        1 if key else 5,
        params={"fields": _FIELDS} | params,
        headers={"x-api-key": key} if key else {},
        json=body,
    )


def _found(paper: _Paper, visit: Visit) -> Entry:
    return Entry(
        external_id=paper.paperId,
        url=paper.link,
        title=markup.title(paper.title),
        text=markup.plain(paper.abstract),
        published=dates.read(paper.publicationDate),
        readings=() if paper.citationCount is None else (_count(paper.citationCount, visit),),
        firsthand=True,
        complete=True,
    )


async def _citations(
    settings: SemanticScholarSettings, visit: Visit, wanted: tuple[str, ...], cursor: Cursor
) -> Harvest:
    asked = [re.sub(r"(?i)^(arxiv:.+\d)v\d+$", r"\1", name) for name in wanted]
    reply = await _ask(settings, visit, "batch", {}, {"ids": asked})
    # It may answer 400 when it knows none of them.
    answers = [None] * len(asked) if reply.status == 400 else reply.read(list[object])
    harvest = Harvest(cursor=cursor)
    if unknown := [name for name, answer in zip(asked, answers, strict=False) if answer is None]:
        harvest.warning = f"Semantic Scholar does not know {', '.join(unknown[:5])} yet."
    for paper in each(_Paper, filter(None, answers), harvest.dropped):
        earlier = cursor.cited.get(paper.paperId)
        if paper.citationCount is None or (earlier and earlier.value == paper.citationCount):
            continue
        series = f"citations:{paper.paperId}"
        latest = _count(paper.citationCount, visit, series)
        readings, title = [latest], f"“{paper.title}” has {latest.text} citations"
        if earlier:
            readings.append(earlier.as_earlier(latest, in_digits(earlier.value)))
            title += f", against {readings[1].text} before"
        routine = bool(earlier and earlier.is_near(latest.value, settings.min_move))
        if not routine:
            cursor.cited[paper.paperId] = Tracked(value=latest.value, time=visit.now)
        harvest.entries.append(
            Entry(
                external_id=f"{series} {paper.citationCount}",
                url=paper.url,
                title=markup.title(title),
                readings=tuple(readings),
                series=series,
                routine=routine,
                firsthand=True,
                exact_id=True,
                complete=True,
            )
        )
    return harvest


def _count(citations: int, visit: Visit, series: str | None = None) -> Reading:
    return Reading(
        value=Decimal(citations),
        unit="citations",
        text=f"{citations:,}",
        time=visit.now,
        source="Semantic Scholar",
        series=series,
    )
