"""What programs other than the frontend read: the Atom feed, health and metrics."""

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from signalforge_reader import atom, metrics
from signalforge_reader.queries import briefs
from signalforge_reader.site import CurrentSite, Lineage, Screened, require_operator
from signalforge_shared import disk

router = APIRouter(tags=["machines"])

_FEED_ENTRIES = 10


class AtomResponse(Response):
    media_type = "application/atom+xml"


class MetricsResponse(Response):
    media_type = "text/plain"


@router.get("/feed.xml", response_class=AtomResponse)
async def feed(request: Request, site: CurrentSite, lineage: Lineage, screen: Screened) -> Response:
    created, published = await briefs.standing(site.pool, lineage)
    base_url = site.settings.reader.public_url or str(request.base_url)
    made_of = (lineage, created, published, base_url, screen)  # a brief never changes
    if made_of not in site.feed:
        latest = await briefs.listed(site.pool, lineage, None, _FEED_ENTRIES)
        shown = await screen.briefs(latest.results) if screen else latest.results
        site.feed.clear()
        site.feed[made_of] = atom.feed(shown, lineage, created, base_url)
    return AtomResponse(site.feed[made_of])


@router.get("/healthz")
async def health(site: CurrentSite) -> dict[str, str]:
    """Answers 503 while Postgres does not, or the disk is full."""
    if disk.shortage(site.config.path.parent):
        raise HTTPException(503, "The disk is full.")
    await site.pool.fetchval("SELECT 1")
    return {"status": "ok"}


@router.get("/metrics", response_class=MetricsResponse, dependencies=[Depends(require_operator)])
async def prometheus(site: CurrentSite) -> Response:
    return MetricsResponse(await metrics.exposition(site.pool))
