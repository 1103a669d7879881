"""`signalforge mcp`: the briefs, for an assistant."""

from signalforge import mcp_server, stack
from signalforge.commands.options import LineageOption
from signalforge.home import Home
from signalforge_shared.database.connections import open_pool
from signalforge_shared.store.lineages import DEFAULT


def command(lineage: LineageOption = DEFAULT) -> None:
    """Serve briefs, search and stories over the Model Context Protocol, on standard input and
    output. It can only read."""
    stack.run(_serve(Home.locate(), lineage))


async def _serve(home: Home, lineage: str) -> None:
    settings = home.settings()
    async with stack.open_stack(home) as running:
        await running.require_lineage(lineage)
        await running.pool.close()  # from here on there is only the reader's role
        told = home.credentials.addresses_for("reader", running.admin_url, None)
        async with open_pool(told["SIGNALFORGE_DATABASE_URL"]) as pool:
            await mcp_server.create(pool, lineage, settings).run_stdio_async()
