"""A source's address may hold a token, so nothing that is published has it."""

import httpx

from signalforge_lab.stand_ins.loopback import Answer
from signalforge_lab.stand_ins.news import rss
from signalforge_reader import app
from signalforge_reader.site import Site
from signalforge_shared.config.live import LiveSettings

TOKEN = "s3cret-token"


async def test_a_feed_that_never_answered_keeps_its_address_to_itself(watch, server):
    backend = watch.pipeline.backend
    server.routes[f"/private/{TOKEN}"] = Answer(b"", status=404)
    server.routes["/feed"] = rss([{"title": "Ferry strikes pier", "link": "https://a.example/1"}])
    watch.sources({"url": "{url}/feed"}, {"url": "{url}/private/" + TOKEN})
    await watch.round()
    async with watch.pipeline.running("curator", "editor", "validator"):
        brief = await watch.pipeline.close()
    (warning,) = brief.degraded
    assert "127.0.0.1" in warning.message and TOKEN not in warning.message

    # Earlier versions stored the whole address, of a source that may be gone by now.
    await backend.admin.execute(
        "UPDATE briefs SET content = jsonb_set(content, '{degraded,0,message}', $1)",
        f"A source could not be read. gone.example/{TOKEN}: It was not found.",
    )
    api = ["briefs", "briefs/latest", f"briefs/{brief.date}", f"briefs/{brief.date}/editions"]
    paths = ["/feed.xml", *(f"/api/v1/{path}" for path in [*api, "sources"])]
    site = app.create(Site(await backend.pool("reader"), LiveSettings(backend.config)))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(site), base_url="http://localhost")

    async def telling(words):
        return [path for path in paths if words in (await client.get(path)).text]

    assert await telling(TOKEN) == paths
    public = {"allowed_hosts": ["news.example"]}
    for settings in (public, public | {"operator_pages": True}, {"operator_pages": False}):
        watch.sources(reader=settings)
        assert await telling(TOKEN) == []
        assert await telling("Not every source could be read.") == paths[:-1]
