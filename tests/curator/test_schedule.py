import datetime

import pytest

from signalforge_curator.schedule import Schedule, latest_close
from signalforge_lab.stand_ins import news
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
