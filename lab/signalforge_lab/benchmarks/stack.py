"""How soon the stack starts, how soon a brief follows the last decision, and what idling costs."""

import asyncio
import contextlib
import time

import httpx
import psutil

from signalforge import closing, stack
from signalforge_lab.benchmarks import homes
from signalforge_lab.stand_ins import news
from signalforge_lab.stand_ins.loopback import Loopback
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.database.connections import transaction
from signalforge_shared.store import editions

_ITEMS, _IDLE_SECONDS = 300, 45


async def start(home: TrialHome) -> float:
    """Until every service has reported that it consumes."""
    began = time.monotonic()
    async with stack.open_stack(home.home, stack.PIPELINE) as running:
        query = "SELECT count(*) FROM heartbeats WHERE seen_at > pg_postmaster_start_time()"
        while await running.pool.fetchval(query) < len(stack.PIPELINE):
            await asyncio.sleep(0.05)
        return time.monotonic() - began


async def last_decision_to_brief(home: TrialHome) -> float:
    async with stack.open_stack(home.home, stack.PIPELINE) as running:
        waiting = "SELECT count(*) FROM items WHERE id NOT IN (SELECT item_id FROM decisions)"
        await running.pool.execute("UPDATE sources SET next_try_at = now()")
        while not await running.pool.fetchval(waiting):
            await asyncio.sleep(0.05)
        async with transaction(running.pool) as connection:
            edition_id = await editions.request_close(connection, "default")
        while await running.pool.fetchval(waiting):
            await asyncio.sleep(0.02)
        decided = time.monotonic()
        await closing.brief_of(running, edition_id)
        return time.monotonic() - decided


def idle(home: TrialHome) -> tuple[float, float]:
    """Megabytes, and percent of a core, with the `up` command itself."""
    processes = home.processes()
    processes += [each for each in psutil.Process().children() if each not in processes]
    before = [sum(each.cpu_times()[:2]) for each in processes]
    time.sleep(_IDLE_SECONDS)
    alive = [(each, was) for each, was in zip(processes, before, strict=True) if each.is_running()]
    used = sum(sum(each.cpu_times()[:2]) - was for each, was in alive)
    memory = 0
    for each in {*home.processes(), *processes}:
        with contextlib.suppress(psutil.NoSuchProcess):  # an idle connection's backend has ended
            memory += each.memory_full_info().pss
    return memory / 1e6, 100 * used / _IDLE_SECONDS


def main() -> None:
    with homes.temporary() as home, Loopback() as server:
        lines = list(news.days(2, _ITEMS))
        entries = [{"title": x["title"], "link": x["url"], "description": x["text"]} for x in lines]
        server.routes["/feed"] = news.rss(entries[:_ITEMS])
        # The invented words do not read as English, and would have the large model downloaded.
        home.configure('[curator]\nmultilingual_model = "none"', feeds=[f"{server.url}/feed"])
        home.output("run")
        print(f"Services consuming after {asyncio.run(start(home)):.1f} s")
        began = time.monotonic()
        with home.up() as reader:
            httpx.get(f"{reader}/api/v1/briefs/latest").raise_for_status()
            print(f"`up` serves the brief after {time.monotonic() - began:.1f} s")
            server.routes["/feed"] = news.rss(entries[_ITEMS:])
            print(f"Last decision to brief: {asyncio.run(last_decision_to_brief(home)):.1f} s")
            time.sleep(10)
            print("Idle: {:.0f} MB (PSS) and {:.1f}% of a core".format(*idle(home)))


if __name__ == "__main__":
    main()
