"""Retention, and homes that earlier releases wrote."""

import json
import zipfile
from pathlib import Path

import httpx
import pytest

from signalforge import retention, stack
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.config.settings import Settings
from tests.support.agreement import assert_cards_agree
from tests.support.pipeline import filler_stories, line

FORMATS = Path(__file__).parents[1] / "formats"


async def test_retention_never_removes_what_is_cited(watch):
    entries = [{"title": each["title"], "link": each["url"]} for each in filler_stories(1, 2)]
    told = {
        "title": "Ferry strikes pier",
        "description": "The ferry Skarv struck the pier at Port Ansel on Monday, and hurt passengers.",
    }
    await watch.feed(rss([entries[0] | told]))
    async with watch.pipeline.running("curator", "editor", "validator"):
        brief = await watch.pipeline.close()
        await watch.feed(rss([entries[0] | told | {"link": entries[1]["link"], "guid": "copy"}]))
        await watch.pipeline.close()
    admin, settings = watch.pipeline.admin, Settings(retention_days=31)
    assert await retention.apply(admin, settings) == 0
    await admin.execute("UPDATE editions SET sealed_at = sealed_at - interval '40 days'")
    assert await retention.apply(admin, settings) == 1
    assert [item["text"] for item in await watch.items()] == [
        brief.stories[0].claims[0].quote.raw,
        "",
    ]


def holds(now, then):
    """Whether everything that was there is still there. Later versions may add fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("folder", sorted(FORMATS.iterdir()), ids=lambda path: path.name)
def test_what_each_schema_stored_opens_whole(home, folder):
    """Each folder has a backup of the demo, and what that version exported from it."""
    home.output("restore", folder / "backup.zip")
    with home.up() as address, zipfile.ZipFile(folder / "exports.zip") as exported:
        with httpx.Client(base_url=f"{address}/api/v1", params={"lineage": "demo"}) as api:
            assert_cards_agree(api, operator=True)
        for name in exported.namelist():
            then = [json.loads(each) for each in exported.read(name).splitlines()]
            assert then and holds(home.export(Path(name).stem, "demo"), then)


def test_what_schema_9_told_is_not_told_again_and_its_stories_go_on(home):
    home.output("restore", FORMATS / "schema-9/backup.zip")
    told = "Port Ansel reopens container terminals after ransomware attack"
    turn = "Halcyon Systems calls off its purchase of photonic chip startup Brightloom"
    lines = [
        line(6, name, title) | {"published": "2025-03-06T09:00:00Z"}
        for name, title in (("late", told), ("wire", turn))
    ]
    with home.up():
        developments, ledger = (home.export(kind, "demo") for kind in ("developments", "ledger"))
        home.output("replay", home.write_lines("day.jsonl", lines), "--lineage", "demo")
        (story,) = home.export("briefs", "demo")[-1]["stories"]
    entries = [entry for entry in ledger if not entry["correction"]]
    assert {e["development_id"] for e in entries} == {d["development_id"] for d in developments}
    assert {bool(each["told_on"]) for each in developments} == {True, False}
    assert story["title"] == turn and "Halcyon" in story["last_reported"]["title"]


async def test_a_parked_event_can_be_retried(home):
    async with stack.open_stack(home.home) as running:
        await running.pool.execute(
            "INSERT INTO parked_events (lineage, service, subject, payload, error) "
            "VALUES ('default', 'editor', 'sf.main.story.decided.curator', '{', 'It is malformed.')"
        )
        assert "It is malformed." in home.output("status")
        assert home.output("parked", "retry") == "Sent 1 event again.\n"
        assert await running.pool.fetchval("SELECT count(*) FROM outbox") == 1
