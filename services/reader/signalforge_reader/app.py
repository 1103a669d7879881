"""The reader: a read-only API, and the static frontend that uses it."""

from pathlib import Path
from urllib.parse import urlencode

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.types import ASGIApp

from signalforge_reader.gate import Gate
from signalforge_reader.routes import machines, operator, published
from signalforge_reader.site import CurrentSite, Site
from signalforge_shared import serving
from signalforge_shared.database.connections import OUTAGES
from signalforge_shared.store import lineages

FRONTEND = Path(__file__).with_name("frontend")
_INDEX = (FRONTEND / "index.html").read_text("utf-8")


class Problem(BaseModel):
    detail: str


def create(site: Site) -> ASGIApp:
    app = FastAPI(
        title="SignalForge reader",
        version="1",
        openapi_url="/openapi.json",
        docs_url=None,  # these pages load their scripts from another site
        redoc_url=None,
        responses={status: {"model": Problem} for status in (404, 422, 503)},
    )
    app.state.site = site
    for routes in (published, operator, machines):
        app.include_router(routes.router)
    app.add_api_route("/config.json", _frontend_config, include_in_schema=False)
    app.add_api_route("/", _front_page, include_in_schema=False)
    app.mount("/", StaticFiles(directory=FRONTEND, html=True))
    app.add_exception_handler(RequestValidationError, _bad_parameter)
    for outage in OUTAGES:
        app.add_exception_handler(outage, serving.database_away)
    app.add_middleware(GZipMiddleware, compresslevel=3)
    return Gate(app, site)


async def _frontend_config(request: Request, site: CurrentSite) -> dict[str, str]:
    """The language is here so that the frontend can speak it while the database is away."""
    return {
        "api_url": site.settings.reader.api_url or "",
        "owner_url": site.owner_url(request.url.hostname or ""),
        "language": site.settings.language,
    }


async def _front_page(lineage: str = lineages.DEFAULT) -> HTMLResponse:
    """A feed reader runs no script, so the page must link its lineage's feed as it is served."""
    page = _INDEX
    if lineage != lineages.DEFAULT:
        page = page.replace('href="feed.xml"', f'href="feed.xml?{urlencode({"lineage": lineage})}"')
    return HTMLResponse(page)


async def _bad_parameter(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    return JSONResponse({"detail": serving.faults_of_request(error.errors())}, 422)
