"""`python -m signalforge_shared.health SERVICE` exits 0 only if this host's service is consuming.

A service writes its heartbeat only after NATS has confirmed each of its consumers.
"""

import asyncio
import socket
import sys

from signalforge_shared import environment
from signalforge_shared.database.connections import connect
from signalforge_shared.errors import SignalForgeError


async def is_consuming(service: str) -> bool:
    async with connect(environment.read().database_url.get_secret_value()) as connection:
        query = """
            SELECT true FROM heartbeats
            WHERE service = $1 AND starts_with(instance, $2) AND seen_at > now() - interval '20 seconds'
        """
        return bool(await connection.fetchval(query, service, f"{socket.gethostname()}:"))


if __name__ == "__main__":
    try:
        sys.exit(0 if asyncio.run(is_consuming(sys.argv[1])) else "It is not consuming.")
    except SignalForgeError as error:
        sys.exit(str(error))
