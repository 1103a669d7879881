"""No word that came by mail is on a public reader, on any route."""

import datetime

import httpx

from signalforge_lab.stand_ins.news import rss
from signalforge_reader import app
from signalforge_reader.screen import Screen
from signalforge_reader.site import Site
from signalforge_shared.config.live import LiveSettings
from signalforge_shared.domain.trends import Trend, TrendStory
from tests.support.mail import mail

SECRET = "zebra"  # only the newsletters have words that begin with this
PUBLIC_TITLE = "Ferry Skarv strikes pier at Port Ansel"
ARTICLE = {
    "title": PUBLIC_TITLE,
    "link": "https://paper.example/ferry",
    "description": "The ferry Skarv struck the pier at Port Ansel on Monday, injuring 14 passengers.",
}
DIGEST = (
    '<h2><a href="https://wire.example/skarv">Ferry Skarv strikes zebrawood pier at Port Ansel</a></h2>'
    "<p>The ferry Skarv struck the zebrawood pier at Port Ansel on Monday, injuring 14 passengers.</p>"
    '<h2><a href="https://bank.example/rates">Halcyon Bank buys zebrafish exporter Norlund</a></h2>'
    "<p>Halcyon Bank agreed to buy the zebrafish exporter Norlund for $2 billion.</p>"
)


async def everything(client, paths):
    """The answer of every route, by its address."""
    return {path: (await client.get(path)).text for path in paths}


async def test_a_public_reader_shows_no_newsletter(mailbox, watch, server):
    backend, sender = watch.pipeline.backend, f"{SECRET} weekly <news@brief.example>"
    server.routes["/feed"] = rss([ARTICLE])
    mailbox.deliver("Private", mail("Monday", DIGEST, sender=sender))
    watch.sources({"url": "{url}/feed"}, mailbox.source("Private"))
    await watch.round()
    async with watch.pipeline.running("curator", "editor", "validator"):
        brief = await watch.pipeline.close()
    mailbox.deliver("Private", mail(f"On {SECRET}", "<p>An essay.</p>", sender=sender))
    await watch.round()
    watch.sources({"url": "{url}/feed"})  # removing the source must not make its items public
    await watch.round()

    mixed, mailed = sorted(brief.stories, key=lambda story: -len(story.sources))
    assert (len(mixed.sources), len(mailed.sources)) == (2, 1)
    api = ["briefs", "history", "briefs/latest", f"briefs/{brief.date}", "inbox"]
    api += [f"briefs/{brief.date}/{part}" for part in ("editions", "stories")]
    api += [f"stories/{story.story_id}" for story in brief.stories]
    api += [f"items/{item['item_id']}" for item in await watch.items() if SECRET in item["title"]]
    api += ["search?q=Halcyon", "why?url=wire.example/skarv"]
    paths = ["/feed.xml", *(f"/api/v1/{path}" for path in api)]
    others = [f"/api/v1/{path}" for path in ("search?q=ferry", "why?url=paper.example/ferry")]
    pool = await backend.pool("reader")

    def reader(**settings):
        watch.sources(reader=settings)
        site = app.create(Site(pool, LiveSettings(backend.config)))
        return httpx.AsyncClient(transport=httpx.ASGITransport(site), base_url="http://localhost")

    public = {"allowed_hosts": ["news.example"]}
    for settings in ({}, public | {"operator_pages": True, "show_newsletters": True}):
        answers = await everything(reader(**settings), paths)
        assert [path for path, text in answers.items() if SECRET not in text] == []
    for settings in (public | {"operator_pages": True}, {"operator_pages": False}, public):
        client = reader(**settings)
        answers = await everything(client, paths + others)
        assert [path for path, text in answers.items() if SECRET in text or "wire." in text] == []
        assert (await client.get("/api/v1/search?q=zebrawood")).json()["results"] == []
        for path in (
            "/feed.xml",
            "/api/v1/history",
            f"/api/v1/stories/{mixed.story_id}",
            others[0],
        ):
            assert PUBLIC_TITLE in answers[path]

    # A model may headline a story from the newsletter, and draw on it for its analysis.
    screen = Screen(pool, "en")
    theirs = next(source for source in mixed.sources if SECRET in source.title.raw)
    headline = mixed.headline.model_copy(update={"item_id": theirs.item_id, "text": theirs.title})
    rewritten = {"headline": headline, "claims": (headline,), "change_type": "RUMOR"}
    rewritten |= dict.fromkeys(("title", "analysis", "watch", "why_here"), theirs.title)
    (shown,) = await screen.stories([mixed.model_copy(update=rewritten)])
    assert shown.headline.text.raw == f"paper.example reports: {PUBLIC_TITLE}"
    assert SECRET not in shown.model_dump_json(warnings=False)

    def trend(*story_ids):
        day = datetime.date(2031, 3, 4)
        stories = [TrendStory(story_id=each, title=each, url="", date=day) for each in story_ids]
        standing = {"state": "emerging", "strength": 3, "days": 2, "publishers": 2}
        return Trend(trend_id="t", label="Ferries", stories=stories, **standing)

    trends = [trend("a", "b", mixed.story_id), trend("a", "b", "c", mailed.story_id)]
    assert await screen.trends(trends) == [trend("a", "b", "c")]
