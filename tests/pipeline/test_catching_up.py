import datetime

from signalforge import correcting
from signalforge_shared.rendering import markdown
from signalforge_shared.store import briefs
from tests.pipeline.test_corrections import FERRY, SCOPE
from tests.support.pipeline import line, titles

REOPENED = line(
    3,
    "wire",
    "Port Ansel reopens pier after ferry crash",
    "The pier that the ferry Skarv struck at Port Ansel has reopened.",
)


async def test_each_story_comes_once_in_its_latest_state(services):
    first, second = await services.replay([FERRY, SCOPE, REOPENED])
    both = await briefs.since(services.admin, "test", first.date)
    ferry, _ = both.stories
    assert titles(both) == [REOPENED["title"], SCOPE["title"]]
    assert [story.told_on for story in both.stories] == [second.date, first.date]
    assert (ferry.change_type, ferry.last_reported) == ("NEW", None)
    assert [c.text.raw for c in ferry.claims if c.kind == "changed"] == [FERRY["title"]]
    assert "catch-up: 1 March 2031 to 3 March 2031" in markdown.render(both)

    (later,) = (await briefs.since(services.admin, "test", second.date)).stories
    assert later.change_type != "NEW" and later.last_reported.title.raw == FERRY["title"]
    assert await briefs.since(services.admin, "test", datetime.date(2031, 3, 4)) is None
    week = await briefs.of_week(services.admin, "test", second.date, most=1)
    assert titles(week) == [REOPENED["title"]] and "1 slighter story is left out" in week.summary

    async with correcting.pen(services.admin, "test") as pen:
        await pen.merge(*(story.story_id for story in both.stories))
    assert titles(await briefs.since(services.admin, "test", first.date)) == [REOPENED["title"]]
