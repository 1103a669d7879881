"""A service that answers HTTP, as a process. It has no part in the bus."""

import asyncio
import ipaddress
import sys
from collections.abc import Callable
from urllib.parse import urlsplit

import structlog
import uvicorn
from starlette.types import ASGIApp

from signalforge_shared import environment, garbage, logs
from signalforge_shared.database import schema
from signalforge_shared.database.connections import Pool, open_pool
from signalforge_shared.environment import Environment
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.events import ServiceName

Create = Callable[[Pool, Environment], ASGIApp]
Address = Callable[[Environment], tuple[str, int]]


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


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}"
