import asyncio
import datetime
import zoneinfo

import pytest

from signalforge_shared.database.connections import transaction
from signalforge_shared.store import editions, items, lineages
from tests.support.backend import eventually
from tests.support.items import make_item, store_items

EVENING = datetime.datetime(2031, 3, 4, 22, tzinfo=datetime.UTC)


async def seal(backend, edition_id, zone=datetime.UTC):
    curator = await backend.pool("curator")
    async with transaction(curator) as connection:
        await editions.seal(connection, await editions.load(connection, edition_id), zone)
    return await editions.load(curator, edition_id)


async def test_sealing_waits_for_items_in_flight_and_later_ones_join_the_next(backend):
    collector = await backend.pool("collector")
    first = await store_items(collector, [make_item("Ferry halted")])
    async with transaction(collector) as in_flight:
        assert await editions.hold_open(in_flight, "default") == first
        sealing = asyncio.create_task(seal(backend, first))
        await eventually(lambda: backend.admin.fetch("SELECT 1 FROM pg_locks WHERE NOT granted"))
        assert not sealing.done()

    assert (await sealing).state == "sealed"
    assert await store_items(collector, [make_item("Ferry sails")]) != first


@pytest.mark.parametrize(
    ("requested", "expected"),
    [(None, datetime.date(2031, 3, 5)), (EVENING.date(), EVENING.date())],
)
async def test_an_edition_bears_the_local_date_unless_one_was_named(backend, requested, expected):
    await lineages.set_clock(backend.admin, "default", EVENING)
    async with transaction(backend.admin) as connection:
        edition_id = await editions.request_close(connection, "default", requested)
    sealed = await seal(backend, edition_id, zoneinfo.ZoneInfo("Asia/Taipei"))
    assert (sealed.date, sealed.sealed_at) == (expected, EVENING)


async def test_one_lineage_cannot_load_the_items_of_another(backend):
    item = make_item("Ferry halted")
    await store_items(backend.admin, [item])
    await lineages.create(backend.admin, "other")
    assert await items.load(backend.admin, "default", [(item.id, 1)]) == [item]
    assert await items.load(backend.admin, "other", [(item.id, 1)]) == []


@pytest.mark.parametrize(("days_back", "expected"), [(0, "2031-03-05"), (365, "2030-03-04")])
async def test_a_move_westward_never_dates_an_edition_before_the_last(backend, days_back, expected):
    """A clock that was a year ahead, though, does not hold the date once it is put right."""
    for zone, back in (("Asia/Taipei", 0), ("America/Los_Angeles", days_back)):
        moment = EVENING - datetime.timedelta(days=back)
        await backend.admin.execute("UPDATE lineages SET clock = $1", moment)
        async with transaction(backend.admin) as connection:
            edition_id = await editions.request_close(connection, "default")
        sealed = await seal(backend, edition_id, zoneinfo.ZoneInfo(zone))
    assert str(sealed.date) == expected
