"""The reader: a read-only API, and the static frontend that uses it."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.types import ASGIApp

from signalforge_reader.gate import Gate
from signalforge_reader.routes import machines, operator, published
from signalforge_reader.site import CurrentSite, Site
from signalforge_shared.database.connections import OUTAGES

FRONTEND = Path(__file__).with_name("frontend")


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
    app.mount("/", StaticFiles(directory=FRONTEND, html=True))
    app.add_exception_handler(RequestValidationError, _bad_parameter)
    for outage in OUTAGES:
        app.add_exception_handler(outage, _database_away)
    app.add_middleware(GZipMiddleware, compresslevel=3)
    return Gate(app, site)


async def _frontend_config(request: Request, site: CurrentSite) -> dict[str, str]:
    owner_url = site.owner_url(request.url.hostname or "")
    return {"api_url": site.settings.reader.api_url or "", "owner_url": owner_url}


async def _bad_parameter(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    problems = (f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors())
    return JSONResponse({"detail": " ".join(problems)}, 422)


async def _database_away(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": "The database is not answering. Try again shortly."}, 503)
