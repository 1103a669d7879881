import asyncio
import shutil

import asyncpg
import nats
import pytest

from signalforge import provision
from signalforge_shared.bus import delivery, upkeep
from signalforge_shared.database.connections import transaction
from signalforge_shared.events import BriefDrafted, CollectRequested
from signalforge_shared.store import lineages, outbox
from tests.support.backend import eventually


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(delivery, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(upkeep, "INTERVAL_SECONDS", 0.2)


def request(source, lineage="default"):
    return CollectRequested(lineage=lineage, source_ids=(source,))


def collector(backend, handler, **options):
    async def wire(service):
        service.on(CollectRequested, handler, **options)

    return backend.running("collector", wire)


async def next_of(queue):
    return await asyncio.wait_for(queue.get(), 60)


def parked(backend):
    return backend.admin.fetch("SELECT * FROM parked_events")


async def test_an_event_is_delivered_only_if_its_transaction_commits(backend):
    handled = asyncio.Queue()
    async with collector(backend, handled.put) as service:
        async with service.pool.acquire() as connection:
            abandoned = connection.transaction()
            await abandoned.start()
            await outbox.emit(connection, request("abandoned"))
            await abandoned.rollback()
        async with transaction(service.pool) as connection:
            await outbox.emit(connection, request("kept"))

        assert await next_of(handled) == request("kept")
    assert await backend.published(CollectRequested) == [request("kept")]


async def test_an_event_crosses_from_one_service_to_another(backend):
    handled = asyncio.Queue()
    drafted = BriefDrafted(lineage="default", draft_id=7)

    async def validator(service):
        service.on(BriefDrafted, handled.put)

    async def editor(service):
        await outbox.emit(service.pool, drafted)

    async with backend.running("validator", validator), backend.running("editor", editor):
        assert await next_of(handled) == drafted


async def test_a_failed_handler_is_tried_again(backend):
    tries, handled = [], asyncio.Queue()

    async def flaky(event):
        tries.append(event)
        if len(tries) < 3:
            raise RuntimeError("not yet")
        await handled.put(event)

    async with collector(backend, flaky):
        await outbox.emit(backend.admin, request("a"))
        assert await next_of(handled) == request("a")
    assert await parked(backend) == []


async def test_a_full_disk_is_waited_out_and_parks_nothing(backend, monkeypatch):
    monkeypatch.setattr(delivery, "FIRST_RETRY_SECONDS", 0.01)
    tries, handled = [], asyncio.Queue()

    async def short_of_space(event):
        tries.append(event)
        if len(tries) <= delivery.MAX_TRIES:
            raise asyncpg.DiskFullError("No space left on device")
        await handled.put(event)

    async with collector(backend, short_of_space):
        await outbox.emit(backend.admin, request("a"))
        assert await next_of(handled) == request("a")


async def test_an_event_that_keeps_failing_is_parked_and_rests(backend):
    tries = []

    async def broken(event):
        tries.append(event)
        raise RuntimeError("no luck")

    async def undone():
        return [request("a")]

    async with collector(backend, broken, undone=undone):
        [row] = await eventually(lambda: parked(backend))
        await asyncio.sleep(3 * upkeep.INTERVAL_SECONDS)

    assert (row["lineage"], row["error"]) == ("default", "RuntimeError: no luck")
    assert len(tries) == delivery.MAX_TRIES


async def test_a_parked_event_is_forgotten_once_it_is_handled(backend):
    mended = False

    async def handler(event):
        assert mended

    async with collector(backend, handler):
        await outbox.emit(backend.admin, request("a"))
        await eventually(lambda: parked(backend))
        mended = True
        await outbox.emit(backend.admin, request("a"))
        await eventually(lambda: backend.admin.fetchval("SELECT count(*) = 0 FROM parked_events"))


@pytest.mark.parametrize(
    "payload", [b"\x00\xff", b"{}", b'{"version": 2, "lineage": "default", "source_ids": []}']
)
async def test_a_malformed_event_is_parked_and_the_next_goes_on(backend, payload):
    handled = asyncio.Queue()
    async with await nats.connect(await backend.nats_url()) as admin:
        await admin.jetstream().publish("sf.main.collect.requested.collector", payload)
    await outbox.emit(backend.admin, request("good"))

    async with collector(backend, handled.put):
        assert await next_of(handled) == request("good")
    [row] = await parked(backend)
    assert row["error"].startswith("Malformed event")


async def test_another_lineage_never_delays_the_default(backend):
    await lineages.create(backend.admin, "replay")
    handled, release = asyncio.Queue(), asyncio.Event()

    async def handler(event):
        await handled.put(event)
        if event.lineage == "replay":
            await release.wait()

    async with collector(backend, handler):
        await outbox.emit(backend.admin, request("slow", "replay"))
        await next_of(handled)
        await outbox.emit(backend.admin, request("mine"))
        assert await next_of(handled) == request("mine")
        release.set()


async def test_a_slow_event_delays_no_other_slot(backend):
    handled, release = asyncio.Queue(), asyncio.Event()

    async def handler(event):
        if event == request("slow"):
            await release.wait()
        await handled.put(event)

    async with collector(backend, handler, concurrency=2):
        for source in ("slow", "a", "b", "c"):
            await outbox.emit(backend.admin, request(source))
        assert [await next_of(handled) for _ in range(3)] == [request(s) for s in "abc"]
        release.set()


async def test_losing_the_stream_costs_only_time(backend):
    work, handled = [], asyncio.Queue()

    async def undone():
        return list(work)

    async with collector(backend, handled.put, undone=undone):
        await asyncio.to_thread(backend.nats.stop)
        shutil.rmtree(backend.nats.storage)
        work.append(request("lost"))
        await asyncio.to_thread(backend.nats.start)
        await provision.stream(await backend.nats_url())

        assert await next_of(handled) == request("lost")


async def test_a_running_service_leaves_a_heartbeat_and_takes_it_back(backend):
    def beats():
        return backend.admin.fetch("SELECT service, waiting FROM heartbeats")

    async with collector(backend, asyncio.Queue().put):
        assert [tuple(row) for row in await eventually(beats)] == [("collector", 0)]
    assert await beats() == []
