"""Briefs, stories, trends and search."""

import datetime
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query

from signalforge_reader.queries import briefs, items, operations, search, stories, trends
from signalforge_reader.queries.paging import Page
from signalforge_reader.site import CurrentSite, Limit, Lineage, Position, Screened
from signalforge_shared.config.settings import Language
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.record import Record
from signalforge_shared.store import briefs as stored_briefs
from signalforge_shared.store import lineages

router = APIRouter(prefix="/api/v1", tags=["published"])

BriefCursor = Annotated[
    str | None, Query(pattern=briefs.CURSOR, description="The previous page's `next`.")
]
Edition = Annotated[
    int | None, Query(ge=1, le=100_000, description="The default is the date's last.")
]
Id = Annotated[str, Path(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class About(Record):
    language: Language
    operator_pages: bool
    latest: datetime.date | None
    latest_edition: int | None = None
    progress: operations.Progress | None
    """Set until there is a first brief."""


@router.get("/about")
async def about(site: CurrentSite, lineage: Lineage) -> About:
    """What the frontend needs before it shows anything."""
    latest, edition = await site.pool.fetchrow(
        "SELECT date, edition FROM briefs WHERE lineage = $1 ORDER BY date DESC, edition DESC LIMIT 1",
        lineage,
    ) or (None, None)
    return About(
        language=(await lineages.settings(site.pool, lineage, site.settings)).language,
        operator_pages=site.shows_unpublished,
        latest=latest,
        latest_edition=edition,
        progress=None if latest else await operations.progress(site.pool, lineage),
    )


@router.get("/briefs")
async def list_briefs(
    site: CurrentSite,
    lineage: Lineage,
    screen: Screened,
    cursor: BriefCursor = None,
    limit: Limit = 10,
) -> Page[Brief]:
    """Whole briefs, the newest first."""
    page = await briefs.listed(site.pool, lineage, cursor, limit)
    return page.holding(await screen.briefs(page.results)) if screen else page


@router.get("/history")
async def history(
    site: CurrentSite,
    lineage: Lineage,
    screen: Screened,
    cursor: BriefCursor = None,
    limit: Limit = 30,
) -> Page[briefs.BriefSummary]:
    """Each brief's counts and first headlines, the newest first."""
    if not (screen and screen.hides_newsletters):
        return await briefs.summaries(site.pool, lineage, cursor, limit)
    page = await briefs.listed(site.pool, lineage, cursor, limit)
    shown = await screen.briefs(page.results)
    return Page(results=list(map(briefs.summary_of, shown)), next=page.next)


@router.get("/briefs/latest")
async def latest_brief(site: CurrentSite, lineage: Lineage, screen: Screened) -> Brief:
    if not (brief := await stored_briefs.latest(site.pool, lineage)):
        raise HTTPException(404, "No brief has been published yet.")
    return await screen.brief(brief) if screen else brief


@router.get("/catch-up")
async def catch_up(
    site: CurrentSite,
    lineage: Lineage,
    screen: Screened,
    since: Annotated[
        datetime.date | None, Query(description="The default is the main stories of the last week.")
    ] = None,
) -> Brief:
    """Several briefs as one: each story once, in its latest state."""
    brief = latest = await stored_briefs.latest(site.pool, lineage)
    if latest and since:
        brief = await stored_briefs.since(site.pool, lineage, since)
    elif latest:
        most = site.settings.brief.max_stories
        brief = await stored_briefs.of_week(site.pool, lineage, latest.date, most)
    if not brief:
        raise HTTPException(404, "There is no brief in that time.")
    return await screen.brief(brief) if screen else brief


@router.get("/briefs/{date}")
async def brief_of_date(
    site: CurrentSite,
    lineage: Lineage,
    screen: Screened,
    date: datetime.date,
    edition: Edition = None,
) -> Brief:
    edition_id = await briefs.edition_id(site.pool, lineage, date, edition)
    if not edition_id or not (brief := await stored_briefs.of_edition(site.pool, edition_id)):
        raise HTTPException(404, f"There is no such brief for {date}.")
    return await screen.brief(brief) if screen else brief


@router.get("/briefs/{date}/editions")
async def editions_of_date(
    site: CurrentSite, lineage: Lineage, screen: Screened, date: datetime.date
) -> briefs.Editions:
    """All of a date's briefs, the newest first."""
    if not (found := await briefs.of_date(site.pool, lineage, date)).results:
        raise HTTPException(404, f"There is no brief for {date}.")
    return found.holding(await screen.briefs(found.results)) if screen else found


@router.get("/stories/{story_id}")
async def story(
    site: CurrentSite, lineage: Lineage, screen: Screened, story_id: Id
) -> stories.Story:
    """A story's timeline. The id of a merged story leads to the one that survived."""
    if not (
        found := await stories.load(
            site.pool, lineage, story_id, unpublished=site.shows_unpublished, screen=screen
        )
    ):
        raise HTTPException(404, "There is no such story.")
    return found


@router.get("/items/{item_id}")
async def item(
    site: CurrentSite,
    lineage: Lineage,
    screen: Screened,
    item_id: Id,
    version: Annotated[int, Query(ge=1, le=10**6)] = 1,
) -> Item:
    """The text in which a claim's quote stands."""
    found = await items.load(
        site.pool, lineage, item_id, version, unpublished=site.shows_unpublished
    )
    if not found or (screen and await screen.hides_item(item_id)):
        raise HTTPException(404, "There is no such item.")
    return found


@router.get("/trends")
async def list_trends(
    site: CurrentSite,
    lineage: Lineage,
    screen: Screened,
    cursor: Position = None,
    limit: Limit = 20,
) -> Page[trends.TrendHistory]:
    """The trends of the last 30 briefs."""
    page = await trends.listed(
        site.pool, lineage, cursor or 0, limit, unpublished=site.shows_unpublished
    )
    return page.holding(await screen.trends(page.results)) if screen else page


@router.get("/search")
async def search_stories(
    site: CurrentSite,
    lineage: Lineage,
    screen: Screened,
    q: Annotated[str, Query(min_length=1, max_length=200)],
    cursor: Position = None,
    limit: Limit = 20,
) -> search.Answer:
    """Each story once, the best first. Words are mended or left out only if nothing has them all."""
    index = search.Index(site.pool, lineage, site.shows_unpublished, screen)
    return await search.answer(index, q, site.settings.search, cursor or 0, limit)
