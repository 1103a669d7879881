"""The routes. Each but the health check needs the token, or a link's signature."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

import pydantic_core
from pydantic import TypeAdapter, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from signalforge_owner import overview
from signalforge_owner.admission import Admission
from signalforge_shared import serving
from signalforge_shared.config.live import LiveSettings
from signalforge_shared.database.connections import OUTAGES, Pool
from signalforge_shared.domain.commands import COMMAND, Command, GiveFeedback
from signalforge_shared.environment import Environment
from signalforge_shared.store import commands, lineages

T = TypeVar("T")

_LARGEST_REQUEST = 4_000_000  # bytes: an OPML file of about 3 MB, once it is in base 64
_FOR_THE_PAGE = {
    "access-control-allow-headers": "authorization, content-type",
    "access-control-allow-methods": "GET, POST",
    "access-control-max-age": "600",
}


class SignedFeedback(GiveFeedback):
    signature: str


def create(pool: Pool, told: Environment) -> ASGIApp:
    owner = _Owner(pool, LiveSettings(told.config), Admission(told))
    outages = dict.fromkeys(OUTAGES, serving.database_away)
    return Starlette(
        routes=[
            Route("/healthz", owner.health),
            Route("/api/v1/overview", owner.overview),
            Route("/api/v1/commands", owner.record, methods=["POST"]),
            Route("/api/v1/commands/{number:int}", owner.outcome),
            Route("/api/v1/feedback", owner.record_signed, methods=["POST"]),
        ],
        middleware=[Middleware(BaseHTTPMiddleware, dispatch=owner.check_origin)],
        exception_handlers={HTTPException: _refused} | outages,
    )


@dataclass(frozen=True)
class _Owner:
    pool: Pool
    config: LiveSettings
    admission: Admission

    async def check_origin(
        self, request: Request, answer: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        """A browser names the site behind every request that could change things. A script names none.

        CORSMiddleware would still answer another site's request, and only hide the reply from it.
        """
        origin = request.headers.get("origin")
        if origin is None:
            return await answer(request)
        if not self.admission.is_the_readers(origin, self.config.current().reader):
            return _json(
                {"detail": "This site is not the reader; see reader.allowed_origins."}, 403
            )
        response = Response(None, 204) if request.method == "OPTIONS" else await answer(request)
        response.headers.update(_FOR_THE_PAGE | {"access-control-allow-origin": origin})
        return response

    async def health(self, request: Request) -> Response:
        await self.pool.fetchval("SELECT 1")
        return _json({"status": "ok"})

    async def overview(self, request: Request) -> Response:
        self._require_token(request)
        lineage = await self._lineage(request)
        return _json(await overview.load(self.pool, lineage, self.config.current()))

    async def record(self, request: Request) -> Response:
        self._require_token(request)
        return await self._record(await self._lineage(request), await _body(request, COMMAND))

    async def outcome(self, request: Request) -> Response:
        self._require_token(request)
        if not (found := await commands.outcome(self.pool, request.path_params["number"])):
            raise HTTPException(404, "There is no such command.")
        return _json(found)

    async def record_signed(self, request: Request) -> Response:
        signed = await _body(request, TypeAdapter(SignedFeedback))
        if not self.admission.has_signature(signed.action, signed.story, signed.signature):
            raise HTTPException(401, "This link has expired, or was not sent by this SignalForge.")
        command = GiveFeedback(action=signed.action, story=signed.story)
        return await self._record(lineages.DEFAULT, command)

    async def _record(self, lineage: str, command: Command) -> Response:
        language = (await lineages.settings(self.pool, lineage, self.config.current())).language
        return _json({"id": await commands.record(self.pool, lineage, command, language)}, 202)

    def _require_token(self, request: Request) -> None:
        if not self.admission.has_token(request.headers.get("authorization", "")):
            raise HTTPException(401, "This needs the owner's token: `signalforge token` prints it.")

    async def _lineage(self, request: Request) -> str:
        name = request.query_params.get("lineage", lineages.DEFAULT)
        if "\0" in name or not await lineages.exists(self.pool, name):
            raise HTTPException(404, "There is no such lineage.")
        return name


async def _body(request: Request, shape: TypeAdapter[T]) -> T:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_REQUEST:
            raise HTTPException(413, "That is too large. An OPML file may have up to 3 MB.")
    try:
        return shape.validate_json(body)
    except ValidationError as error:
        raise HTTPException(422, serving.faults_of_request(error.errors())) from None


def _json(content: object, status: int = 200) -> Response:
    headers = {"cache-control": "no-store", "x-content-type-options": "nosniff", "vary": "Origin"}
    return Response(pydantic_core.to_json(content), status, headers, "application/json")


async def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return _json({"detail": error.detail}, error.status_code)
