"""A service as a process: it runs until it is told to stop."""

import asyncio
import signal
import sys

import structlog

from signalforge_shared import environment, garbage, logs
from signalforge_shared.bus.service import Wiring, running
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.events import ServiceName

log = structlog.get_logger()


def serve(name: ServiceName, wire: Wiring) -> None:
    logs.configure(name)
    garbage.lighten()
    try:
        told = environment.read()
        logs.configure(name, told.log_level)
        asyncio.run(_until_signalled(name, wire, told))
    except SignalForgeError as error:
        log.error("cannot run", error=str(error))
        sys.exit(error.exit_status)


async def _until_signalled(name: ServiceName, wire: Wiring, told: environment.Environment) -> None:
    async def run() -> None:
        async with running(name, wire, told):
            await asyncio.Event().wait()

    # Cancelling, unlike a flag, also ends a service that is still waiting for NATS.
    service = asyncio.create_task(run())
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, service.cancel)
    await asyncio.wait([service])
    if not service.cancelled():
        service.result()
