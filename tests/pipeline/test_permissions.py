"""Each "cannot" of the design, tried with that service's real credentials."""

import asyncio
import json

import asyncpg
import nats
import pytest

from signalforge import provision
from signalforge_shared import subjects

LEDGER = ("stories", "placements", "merges", "decisions", "ledger_entries")
ITEMS = ("items", "item_versions", "facts")
BRIEFS = ("briefs", "brief_stories")


def writes(*tables):
    return [
        statement
        for table in tables
        for statement in (
            f"INSERT INTO {table} DEFAULT VALUES",
            f"UPDATE {table} SET lineage = 'x'",
            f"DELETE FROM {table}",
            f"TRUNCATE {table}",
        )
    ]


def reads(*tables):
    return [f"SELECT * FROM {table}" for table in tables]


NOBODY = [
    "UPDATE item_versions SET text = ''",
    "UPDATE ledger_entries SET change_type = 'NEW'",
    "DELETE FROM ledger_entries",
    "UPDATE briefs SET content = '{}'",
    "CREATE TABLE mine (x int)",
    "DELETE FROM commands",
    "DELETE FROM lineages",
]
ONLY = {
    "curator": [
        "INSERT INTO ledger_entries (correction) VALUES ('{}')",
        *writes("retypes", "feedback", "followed_topics", "alerts"),
    ],
    "owner": ["INSERT INTO commands (lineage, service) VALUES ('default', 'curator')"],
}
CANNOT = {
    "owner": [
        *writes(*ITEMS, *LEDGER, *BRIEFS, "materials", "drafts", "editions", "sources", "outbox"),
        *reads(*ITEMS, *LEDGER, "materials", "drafts"),
        "UPDATE commands SET state = 'applied'",
    ],
    "collector": [
        *writes(*LEDGER, *BRIEFS, "materials", "drafts"),
        *reads(*LEDGER, "story_entries"),
    ],
    "curator": [
        *writes(*ITEMS, *BRIEFS, "drafts", "told_developments"),
        "SELECT cursor FROM sources",
    ],
    "editor": [
        *writes(*ITEMS, *LEDGER, *BRIEFS, "materials"),
        *reads(*ITEMS, *LEDGER, "versioned_items", "story_entries"),
    ],
    "validator": writes(*ITEMS, *LEDGER, "materials", "drafts"),
    "reader": [
        *writes(*ITEMS, *LEDGER, *BRIEFS, "outbox", "editions", "sources"),
        "SELECT content FROM drafts",
        "SELECT hold_open_edition('default')",
    ],
    "notifier": [
        *writes(*BRIEFS),
        *reads(*ITEMS, *LEDGER, "materials", "drafts", "sources", "editions"),
    ],
}


@pytest.mark.parametrize("service", provision.SERVICES)
async def test_postgres_refuses(backend, service):
    pool = await backend.pool(service)
    assert await pool.fetchval("SELECT count(*) FROM lineages") == 1
    other = "curator" if service == "editor" else "editor"
    forged = (
        "INSERT INTO outbox (lineage, service, subject, "
        f"payload) VALUES ('default', '{other}', 's', 'p')"
    )
    of_others = [each for name, own in ONLY.items() if name != service for each in own]
    for statement in (*CANNOT[service], *NOBODY, *of_others, forged, f"SET ROLE sf_{other}"):
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await pool.execute(statement)


@pytest.mark.parametrize(
    ("service", "foreign"),
    [
        (
            "collector",
            ["story.decided.curator", "story.decided.collector", "brief.drafted.collector"],
        ),
        (
            "curator",
            ["brief.drafted.curator", "brief.published.validator", "collect.requested.curator"],
        ),
        ("editor", ["brief.published.editor", "item.collected.editor"]),
        ("validator", ["story.decided.validator", "item.collected.collector"]),
        ("notifier", ["brief.drafted.notifier", "brief.published.validator"]),
    ],
)
async def test_nats_refuses(backend, service, foreign):
    refusals = asyncio.Queue()
    other = subjects.consumers_of("curator" if service == "editor" else "editor")[0].name
    admin = [f"$JS.API.CONSUMER.MSG.NEXT.SIGNALFORGE.{other}", "$JS.API.STREAM.DELETE.SIGNALFORGE"]
    async with await nats.connect(await backend.nats_url(service), error_cb=refusals.put) as client:
        for subject in [*(f"sf.main.{name}" for name in foreign), *admin]:
            await client.publish(subject, json.dumps({"lineage": "default"}).encode())
            assert subject.lower() in str(await asyncio.wait_for(refusals.get(), 5)).lower()
        await client.subscribe("sf.>")
        assert "subscription" in str(await asyncio.wait_for(refusals.get(), 5))


async def test_the_reader_has_no_nats_user(backend):
    errors = asyncio.Queue()
    with pytest.raises(nats.errors.Error):
        await nats.connect(
            await backend.nats_url("reader"), allow_reconnect=False, error_cb=errors.put
        )
