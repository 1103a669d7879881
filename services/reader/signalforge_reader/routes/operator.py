"""What was not published. These answer 404 on a public reader, unless they are enabled."""

import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query

from signalforge_reader.queries import briefs, items, operations, ranked, why
from signalforge_reader.queries.paging import Page
from signalforge_reader.routes.published import Edition
from signalforge_reader.site import (
    CurrentSite,
    Limit,
    Lineage,
    Position,
    Screened,
    require_operator,
)
from signalforge_shared.domain.sources import SourceHealth
from signalforge_shared.store import sources
from signalforge_shared.untrusted import printable

router = APIRouter(prefix="/api/v1", tags=["operator"], dependencies=[Depends(require_operator)])


@router.get("/briefs/{date}/stories")
async def ranked_stories(
    site: CurrentSite,
    lineage: Lineage,
    screen: Screened,
    date: datetime.date,
    edition: Edition = None,
    cursor: Position = None,
    limit: Limit = 50,
    q: Annotated[str, Query(max_length=200, description="Words that the title must have.")] = "",
    outcome: ranked.Outcome | None = None,
) -> ranked.Ranking:
    """All of an edition's stories, in rank order."""
    if not (edition_id := await briefs.edition_id(site.pool, lineage, date, edition)):
        raise HTTPException(404, f"There is no such brief for {date}.")
    return await ranked.listed(
        site.pool,
        edition_id,
        cursor or 0,
        limit,
        words=printable(q),
        outcome=outcome,
        screen=screen,
    )


@router.get("/inbox")
async def inbox(
    site: CurrentSite,
    lineage: Lineage,
    screen: Screened,
    cursor: Position = None,
    limit: Limit = 10,
) -> Page[items.Arrival]:
    """The items that came after the last close, the newest first."""
    page = await items.inbox(site.pool, lineage, cursor, limit)
    if screen:
        return page.holding(await screen.public_items(page.results, lambda item: item.item_id))
    return page


@router.get("/sources")
async def source_health(site: CurrentSite, lineage: Lineage) -> Page[SourceHealth]:
    health = await sources.health(site.pool, lineage)
    return Page(results=[each.without_address() for each in health] if site.is_public else health)


@router.get("/runs")
async def runs(
    site: CurrentSite, lineage: Lineage, cursor: Position = None, limit: Limit = 20
) -> Page[operations.Run]:
    return await operations.runs(site.pool, lineage, cursor, limit)


@router.get("/spend")
async def spend(site: CurrentSite, lineage: Lineage, days: Limit = 30) -> Page[operations.Spend]:
    return Page(results=await operations.spend(site.pool, lineage, days))


@router.get("/why")
async def why_not(
    site: CurrentSite,
    lineage: Lineage,
    screen: Screened,
    url: Annotated[str, Query(min_length=1, max_length=4000)],
) -> why.Trace:
    """Why an article is, or is not, in a brief."""
    return await why.trace(site.pool, lineage, url, site.settings.language, screen)
