"""A sweep of 1,000 feeds beside Miniflux, and of slow hosts by one collector and by four."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from pathlib import Path

from signalforge import stack
from signalforge.stack import Stack
from signalforge_collector import watchlist
from signalforge_lab import miniflux
from signalforge_lab.benchmarks import homes
from signalforge_lab.stand_ins import news
from signalforge_lab.stand_ins.loopback import Answer, Loopback, Request
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.config.collector import CollectorSettings
from signalforge_shared.database.connections import connect, transaction

_FEEDS, _ENTRIES, _CHANGED_ONE_IN = 1000, 10, 20
_SLOW_SECONDS = 2


class Feeds:
    """In each round after the first, one feed in twenty has a new entry."""

    def __init__(self) -> None:
        self.round, self.delay = 0, 0.0
        self._lines = list(news.days(1, _FEEDS * (_ENTRIES + 3)))

    def __call__(self, request: Request) -> Answer:
        time.sleep(self.delay)
        number = int(request.path[1:])
        extra = self.round * (number % _CHANGED_ONE_IN == 0)
        if request.headers.get("if-none-match") == f'"{extra}"':
            return Answer(status=304, headers={"etag": f'"{extra}"'})
        own = self._lines[number::_FEEDS][: 0 if self.delay else _ENTRIES + extra]
        body = news.rss(
            {"title": x["title"], "link": x["url"], "description": x["text"]} for x in own
        )
        return Answer(body, headers={"etag": f'"{extra}"', "content-type": "application/rss+xml"})


@contextlib.asynccontextmanager
async def collectors(home: TrialHome, count: int) -> AsyncIterator[Stack]:
    async with stack.open_stack(home.home, ["collector"] * count) as running:
        while await running.pool.fetchval("SELECT count(*) FROM heartbeats") < count:
            await asyncio.sleep(0.1)
        yield running


async def sweep(running: Stack) -> float:
    began = time.monotonic()
    async with transaction(running.pool) as connection:
        await watchlist.follow(connection, running.home.settings())
        await watchlist.request(connection, due_only=False)
    while await running.pool.fetchval("SELECT count(requested_at) FROM sources"):
        await asyncio.sleep(0.05)
    if error := await running.pool.fetchval("SELECT max(error) FROM sources"):
        raise RuntimeError(error)
    return time.monotonic() - began


async def ours(feeds: Feeds, urls: list[str]) -> str:
    with homes.temporary() as home:
        home.configure(feeds=urls)
        async with collectors(home, 1) as running:
            times = []
            for feeds.round in range(3):
                times.append(await sweep(running))
            items = await running.pool.fetchval("SELECT count(*) FROM items")
            collector = home.process("collector")
            assert collector
            peak = (
                Path(f"/proc/{collector.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
            )
    return f"{_told(times, items)}, at most {int(peak) / 1000:.0f} MB"


async def theirs(feeds: Feeds, urls: list[str]) -> str:
    workers = CollectorSettings().concurrency
    with (
        homes.temporary() as home,
        miniflux.running(home.path / "miniflux", workers=workers) as api,
    ):
        outlines = "".join(f'<outline text="{url}" xmlUrl="{url}"/>' for url in urls)
        api.post("/v1/import", content=f"<opml><body>{outlines}</body></opml>").raise_for_status()
        times = []
        async with connect(miniflux.database_url(home.path / "miniflux")) as database:
            for feeds.round in range(3):
                await database.execute(
                    "UPDATE feeds SET checked_at = 'epoch', next_check_at = 'epoch'"
                )
                began = time.monotonic()
                api.put("/v1/feeds/refresh").raise_for_status()
                while await database.fetchval(
                    "SELECT count(*) FROM feeds WHERE checked_at = 'epoch'"
                ):
                    await asyncio.sleep(0.05)
                times.append(time.monotonic() - began)
            return _told(times, await database.fetchval("SELECT count(*) FROM entries"))


def _told(times: list[float], items: int) -> str:
    return (
        f"cold {times[0]:.1f} s, 95% unchanged {times[1]:.1f} s and {times[2]:.1f} s, {items} items"
    )


async def main() -> None:
    with Loopback() as server:
        feeds = server.routes["*"] = Feeds()
        # Miniflux asks for a site's icon at each refresh, until it has one.
        icon = Answer("<svg/>", headers={"content-type": "image/svg+xml"})
        server.routes |= {"/": "<html></html>", "/favicon.ico": icon}
        urls = [f"{server.url}/{number}" for number in range(_FEEDS)]
        print(f"Miniflux: {await theirs(feeds, urls)}", flush=True)
        print(f"SignalForge: {await ours(feeds, urls)}", flush=True)
        feeds.delay = _SLOW_SECONDS
        for count in (1, 4):
            with homes.temporary() as home:
                home.configure(feeds=urls)
                async with collectors(home, count) as running:
                    print(
                        f"Slow hosts, {count} collecting: {await sweep(running):.1f} s", flush=True
                    )


if __name__ == "__main__":
    asyncio.run(main())
