"""What befalls a home while it runs."""

import asyncio
import shutil
import subprocess

import httpx
import pytest

from signalforge import needs, processes
from signalforge.home import Home
from signalforge.supervisor.link import Link
from signalforge_lab.stand_ins import news
from signalforge_reader import app
from signalforge_reader.site import Site
from signalforge_shared import disk
from signalforge_shared.config.live import LiveSettings
from signalforge_shared.errors import SignalForgeError
from tests.support.backend import eventually


def test_a_copied_home_leaves_the_originals_processes_alone(tmp_path):
    original = Home.at(tmp_path / "original")
    with subprocess.Popen(["sleep", "60"]) as child:
        processes.record(child.pid, original.run_file("curator.pid"))
        copy = Home.at(shutil.copytree(original.path, tmp_path / "copy"))
        processes.stop_stale(copy.run_file("curator.pid"))
        assert child.poll() is None
        processes.stop_stale(original.run_file("curator.pid"))
        assert child.poll() is not None


async def test_a_moved_home_stops_and_starts_again_in_its_new_place(home, tmp_path):
    before = Link(home.home, needs.of(home.home, []))
    async with before.held():
        home.path = home.path.rename(tmp_path / "moved")
        after = Link(home.home, needs.of(home.home, []))
        async with after.held():
            assert [each.name for each in after.report.processes if each.pid] == ["postgres"]
        with pytest.raises(SignalForgeError, match="was moved"):
            _ = before.report


async def test_a_full_disk_ends_a_wait_and_fails_the_health_check(pipeline, monkeypatch):
    site = app.create(Site(pipeline.admin, LiveSettings(pipeline.backend.config)))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(site), base_url="http://localhost")
    assert (await client.get("/healthz")).status_code == 200
    monkeypatch.setattr(disk, "LEAST_FREE_BYTES", 2**62)
    assert (await client.get("/healthz")).status_code == 503
    with pytest.raises(SignalForgeError, match="is full"):
        await pipeline.stack.until(lambda: asyncio.sleep(0))


async def test_a_full_disk_is_not_the_feeds_fault(watch, server):
    admin = watch.pipeline.admin
    await admin.execute(
        """
        CREATE SEQUENCE refusals;
        CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
            AS $$ BEGIN PERFORM nextval('refusals'); RAISE disk_full; END $$;
        CREATE TRIGGER full_disk BEFORE INSERT ON items EXECUTE FUNCTION refuse()
        """
    )
    server.routes["/feed"] = news.rss([{"title": "Ferry halted", "link": "https://a.example/1"}])
    watch.sources({"url": "{url}/feed"})
    visiting = asyncio.create_task(watch.round())
    await eventually(lambda: admin.fetchval("SELECT is_called FROM refusals"))
    await asyncio.wait([visiting], timeout=0.5)
    visiting.cancel()
    assert tuple(await admin.fetchrow("SELECT failures, error FROM sources")) == (0, None)
