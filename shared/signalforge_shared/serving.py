"""A service that answers HTTP, as a process. It has no part in the bus."""

import asyncio
import ipaddress
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

import structlog
import uvicorn
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp

from signalforge_shared import environment, garbage, logs
from signalforge_shared.database import schema
from signalforge_shared.database.connections import Pool, open_pool
from signalforge_shared.environment import Environment
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.events import ServiceName

Create = Callable[[Pool, Environment], ASGIApp]
Address = Callable[[Environment], tuple[str, int]]

_PROBLEMS_NAMED = 5


def serve(name: ServiceName, create: Create, address: Address) -> None:
    logs.configure(name)
    try:
        told = environment.read()
        logs.configure(name, told.log_level)
        asyncio.run(_serve(create, told, *address(told)))
    except SignalForgeError as error:
        structlog.get_logger().error("cannot run", error=str(error))
        sys.exit(error.exit_status)


async def _serve(create: Create, told: Environment, host: str, port: int) -> None:
    async with open_pool(told.database_url.get_secret_value()) as pool:
        await schema.require_current(pool)
        config = uvicorn.Config(
            create(pool, told),
            host=host,
            port=port,
            log_config=None,
            access_log=False,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=2,
        )
        garbage.lighten()
        await uvicorn.Server(config).serve()


async def database_away(request: Request, error: Exception) -> JSONResponse:
    """The exception handler for each kind of outage."""
    return JSONResponse({"detail": "The database is not answering. Try again shortly."}, 503)


def faults_of_request(problems: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's complaints, by field. They are for programmers: a page words its own."""
    return " ".join(
        f"{('request', *each['loc'])[-1]}: {each['msg']}." for each in problems[:_PROBLEMS_NAMED]
    )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}"
