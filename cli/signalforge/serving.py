"""Serving the reader from a command: its port, and waiting until it answers."""

import asyncio
import errno
import socket

from signalforge.stack import Stack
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
