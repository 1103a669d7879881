"""`python -m signalforge_reader`."""

import asyncio
import sys

import structlog
import uvicorn

from signalforge_reader import app
from signalforge_reader.site import Site, is_loopback
from signalforge_shared import environment, garbage, logs
from signalforge_shared.config.live import LiveSettings
from signalforge_shared.database import schema
from signalforge_shared.database.connections import open_pool
from signalforge_shared.errors import SignalForgeError


async def serve(told: environment.Environment) -> None:
    logs.configure("reader", told.log_level)
    async with open_pool(told.database_url.get_secret_value()) as pool:
        await schema.require_current(pool)
        exposed = not (is_loopback(told.reader_host) or told.reader_behind_loopback)
        config = uvicorn.Config(
            app.create(Site(pool, LiveSettings(told.config), exposed)),
            host=told.reader_host,
            port=told.reader_port,
            log_config=None,
            access_log=False,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=2,
        )
        garbage.lighten()
        await uvicorn.Server(config).serve()


logs.configure("reader")
try:
    asyncio.run(serve(environment.read()))
except SignalForgeError as error:
    structlog.get_logger().error("cannot run", error=str(error))
    sys.exit(error.exit_status)
