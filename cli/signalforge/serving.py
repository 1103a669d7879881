"""Serving the reader from a command: its port, and waiting until it answers."""

import asyncio
import contextlib
import errno
import socket

from signalforge.stack import Stack
from signalforge_shared.config.owner import OwnerSettings
from signalforge_shared.errors import BadInputError, SignalForgeError


def free_port(host: str, port: int) -> int:
    """The port itself, or any free one for 0."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SignalForgeError(
                f"Port {port} is in use, perhaps by `signalforge up`: choose another with --port."
            ) from None
        raise BadInputError(
            f"Cannot listen on {host}:{port} ({error.strerror}): check --host and --port."
        ) from None


def owner_address(settings: OwnerSettings, reader_port: int) -> tuple[str, int] | None:
    """A steady port suits a tunnel or a proxy, but the page finds it on any."""
    if not settings.enabled:
        return None
    if settings.port is not None:
        try:
            return settings.host, free_port(settings.host, settings.port)
        except SignalForgeError:
            raise SignalForgeError(
                f"Cannot listen on {settings.host}:{settings.port}: check host and port in [owner]."
            ) from None
    with contextlib.suppress(SignalForgeError, OverflowError):
        return settings.host, free_port(settings.host, reader_port + 1)
    return settings.host, free_port(settings.host, 0)


async def address_once_ready(stack: Stack, host: str, port: int) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)

    async def look() -> str | None:
        try:
            _, writer = await asyncio.open_connection(reachable, port)
        except OSError:
            return None
        writer.close()
        return (
            f"http://[{reachable}]:{port}/" if ":" in reachable else f"http://{reachable}:{port}/"
        )

    return await stack.until(look)
