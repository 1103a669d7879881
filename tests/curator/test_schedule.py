import datetime

import pytest

from signalforge_curator.schedule import Schedule, latest_close
from signalforge_lab.stand_ins import news
from signalforge_lab.stand_ins.loopback import Loopback
from signalforge_shared.config import loading
from signalforge_shared.config.settings import Settings
from tests.support.pipeline import codes


@pytest.mark.parametrize("publish_at", ["01:30", "02:30", "06:00"])
@pytest.mark.parametrize("start", [(2031, 3, 7), (2031, 10, 31)])
def test_one_close_a_day_across_daylight_saving(start, publish_at):
    settings = Settings(timezone="America/New_York", publish_at=publish_at)
    first = datetime.datetime(*start, 16, tzinfo=datetime.UTC)
    closes = {
        latest_close(first + datetime.timedelta(minutes=10 * step), settings)
        for step in range(6 * 24 * 4 + 1)
    }
    dates = sorted(close.astimezone(settings.zone).date() for close in closes)
    assert dates == [first.date() + datetime.timedelta(days=day) for day in range(5)]


async def test_days_off_make_one_edition_and_only_after_the_collector_has_caught_up(
    services, server
):
    server.routes["/feed"] = news.rss(
        [{"link": "https://a.example/1", "title": "Ferry strikes the pier"}]
    )
    services.configure(f'full_text = false\n[[sources]]\nurl = "{server.url}/feed"')
    settings, schedule = loading.load(services.backend.config), Schedule(services.admin)

    async def closes():
        await schedule.keep(settings, datetime.datetime.now(datetime.UTC))
        return await services.admin.fetchval("SELECT count(close_requested_at) FROM editions")

    assert await closes() == 0
    await services.collect()
    await services.close()
    assert await closes() == 1
    await services.admin.execute(
        "UPDATE editions SET close_requested_at = now() - "
        "interval '5 days'; UPDATE sources SET next_try_at = now()"
    )
    assert await closes() == 1
    await services.collect()
    assert [await closes(), await closes()] == [2, 2]


async def test_when_every_source_fails_the_brief_does_not_call_the_day_quiet(services, server):
    services.configure(f'[[sources]]\nurl = "{server.url}/gone"')
    await services.collect()
    brief = await services.close()
    assert (codes(brief), brief.quiet) == (["all_sources_failed"], False)


class Morning:
    """The schedule of a machine whose last brief was yesterday's, on a clock that the test moves."""

    def __init__(self, services):
        self.admin, self.schedule = services.admin, Schedule(services.admin)
        self.settings = loading.load(services.backend.config)
        self.now = datetime.datetime.now(datetime.UTC)

    async def closes_within(self, looks, minutes_apart=1):
        for _ in range(looks):
            self.now += datetime.timedelta(minutes=minutes_apart)
            await self.schedule.keep(self.settings, self.now)
            if await self.admin.fetchval("SELECT count(close_requested_at) = 2 FROM editions"):
                return True
        return False


@pytest.fixture
async def offline(services, server):
    """Two of three sources lie beyond a network that is gone. The third is on this machine."""
    with Loopback() as remote:
        server.routes["*"] = remote.routes["*"] = news.rss([])
        urls = (f"{server.url}/local", f"{remote.url}/one", f"{remote.url}/two")
        services.configure(
            "full_text = false\n" + "".join(f'[[sources]]\nurl = "{url}"\n' for url in urls)
        )
        await services.collect()
        await services.close()
    await services.admin.execute(
        "UPDATE editions SET close_requested_at = now() - interval '25 hours'"
    )
    await services.collect()
    return Morning(services)


async def test_waking_before_the_network_waits_for_it_and_keeps_trying(services, server, offline):
    for _ in range(2):
        await services.collect()
    longest = "SELECT max(next_try_at - last_try_at) FROM sources WHERE failures > 0"
    assert await services.admin.fetchval(longest) == datetime.timedelta(minutes=2)
    assert not await offline.closes_within(20)
    assert not await offline.closes_within(3, minutes_apart=600), "sleep is not waiting"

    revive = "UPDATE sources SET failures = 0 WHERE name LIKE $1"
    await services.admin.execute(revive, "%/one")
    assert not await offline.closes_within(1), "the other has not had its try"
    await services.admin.execute(revive, "%/two")
    assert await offline.closes_within(1)


async def test_news_in_hand_waits_an_hour_for_the_network_and_no_longer(services, server, offline):
    server.routes["*"] = news.rss(
        [{"link": "https://a.example/1", "title": "Ferry strikes the pier"}]
    )
    await services.collect()
    assert not await offline.closes_within(59)
    assert await offline.closes_within(3)
