"""The real collector, with its sources on a loopback server."""

import tomlkit


class Watch:
    def __init__(self, pipeline, server):
        self.pipeline, self.server = pipeline, server

    def sources(self, *sources, **settings):
        """`{url}` in a value is the server's address."""
        table = {"timezone": "UTC", "max_age_days": 0, "full_text": False} | settings
        table |= {"curator": {"embedding_model": "none"}, "sources": list(sources)}
        self.pipeline.backend.configure(tomlkit.dumps(table).replace("{url}", self.server.url))

    def api(self, kind, **given):
        self.sources({"kind": kind, "base_url": "{url}"} | given)

    async def round(self):
        """Visit every source, without waiting out the gap since the last round."""
        await self.pipeline.admin.execute("UPDATE sites SET next_turn = now()")
        return await self.pipeline.collect()

    async def items(self):
        return await self.pipeline.export("items", "default")

    async def titles(self):
        (health,) = await self.round()
        assert health.state == "ok", health.error.raw
        return [item["title"] for item in await self.items()]

    async def error(self):
        (health,) = await self.round()
        return health.error.raw

    async def feed(self, answer, **settings):
        """All items, once the feed has given this answer."""
        self.server.routes["/feed"] = answer
        self.sources({"url": "{url}/feed"} | settings)
        await self.titles()
        return await self.items()
