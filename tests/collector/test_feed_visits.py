"""What the collector stores from a feed, from one visit to the next."""

import asyncio
import datetime
import email.utils
import gzip
import threading

import brotli
import pytest

from signalforge_collector import service, visits
from signalforge_collector.entries import Entry
from signalforge_collector.intake import progress, storage
from signalforge_lab.stand_ins.loopback import Answer
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.database.connections import transaction
from tests.support.backend import eventually

FERRY = {
    "title": "Ferry strikes pier",
    "link": "http://paper.example/ferry",
    "description": "The ferry Skarv struck the pier at Port Ansel on Monday.",
}
COMET = {"title": "Comet returns", "link": "http://paper.example/comet"}


def days_ago(days):
    moment = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=days)
    return email.utils.format_datetime(moment)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {}),
        ({"guid": "a"}, {"guid": "b"}),
        ({"guid": FERRY["link"]}, dict.fromkeys(("guid", "link"), "https://paper.example/ferry")),
        ({"link": "http://paper.example/fery"}, {}),
    ],
    ids=["no guid", "changing guid", "https", "corrected address"],
)
async def test_the_same_entry_is_one_item(watch, before, after):
    await watch.feed(rss([FERRY | before]))
    assert [item["version"] for item in await watch.feed(rss([FERRY | after, COMET]))] == [1, 1]


async def test_an_edited_headline_is_a_revision_and_the_old_wording_stays(watch):
    await watch.feed(rss([FERRY]))
    (item,) = await watch.feed(rss([FERRY | {"title": "Ferry wrecks pier"}]))
    assert (item["version"], item["title"]) == (2, "Ferry wrecks pier")
    first = await watch.pipeline.admin.fetchval("SELECT title FROM item_versions WHERE version = 1")
    assert first == FERRY["title"]


async def test_entries_that_share_a_link_are_told_apart_by_their_ids(watch):
    link = "https://paper.example/log"
    entries = [
        each | {"link": link, "guid": f"{link}#{n}"} for n, each in enumerate((FERRY, COMET))
    ]
    assert len(await watch.feed(rss(entries))) == 2


async def test_an_item_stored_under_earlier_rules_is_not_collected_or_revised_again(watch):
    entry = FERRY | {"link": "http://paper.example/view.php?cid=12"}
    noted = entry | {"description": FERRY["description"] + "<sup>1</sup>"}
    await watch.feed(rss([entry | {"description": FERRY["description"] + "1"}]))
    # As the earlier rules left it: with another address, and with marks that no longer match.
    await watch.pipeline.admin.execute(
        "UPDATE items SET address = 'paper.example/view.php', to_reread = true; DELETE FROM sightings"
    )
    other = COMET | {"link": "http://paper.example/view.php?cid=13"}
    for listed in ([noted, other], [other, noted]):
        assert [item["version"] for item in await watch.feed(rss(listed))] == [1, 1]


async def test_a_link_with_a_fragment_finds_the_item_without_one(watch, server):
    await watch.feed(rss([FERRY]))
    server.routes["/other"] = rss([COMET | {"link": FERRY["link"] + "#comments"}])
    watch.sources({"url": "{url}/other"})
    await watch.round()
    assert len(await watch.items()) == 1 and server.asked("/other")


async def test_storing_shows_its_progress_before_it_commits(pipeline):
    entries = [Entry(external_id=str(n), title=f"Ferry {n}") for n in range(60)]
    async with transaction(pipeline.admin) as connection:
        await storage.store(connection, "default", "feed", entries)
        assert await progress.read(pipeline.admin, "default") == (60, 60)
        assert await progress.read(pipeline.admin, "other") == (0, 0)
    assert await progress.read(pipeline.admin, "default") == (0, 0)


async def test_an_entry_with_neither_id_nor_link_is_counted(watch):
    assert len(await watch.feed(rss([FERRY, {"title": "Nameless"}]))) == 1
    assert sum((await watch.round())[0].dropped.values()) == 1


async def test_a_post_without_a_title_gets_its_opening_words(watch):
    (item,) = await watch.feed(rss([{"link": "/1", "description": FERRY["description"]}]))
    assert item["title"].startswith("The ferry Skarv struck")
    assert item["url"] == f"{watch.server.url}/1"


@pytest.mark.parametrize("date", ["soon", days_ago(-120)], ids=["unreadable", "months ahead"])
async def test_a_useless_date_becomes_the_first_seen_time_for_good(watch, date):
    (first,) = await watch.feed(rss([FERRY | {"pubDate": date}]))
    again, _ = await watch.feed(rss([FERRY | {"pubDate": date}, COMET]))
    assert again["published"] == first["published"] == first["seen_at"]


async def test_a_first_contact_counts_history_and_never_takes_it(watch):
    old = FERRY | {"pubDate": days_ago(9)}
    watch.sources({"url": "{url}/feed"}, max_age_days=3)
    for entries in ([old], [old, COMET]):
        watch.server.routes["/feed"] = rss(entries)
        titles = await watch.titles()
    assert titles == [COMET["title"]]


async def test_only_304_or_the_same_body_means_unchanged(watch):
    modified = days_ago(1)
    await watch.feed(Answer(rss([FERRY]), headers={"etag": '"1"', "last-modified": modified}))
    stale = Answer(rss([FERRY, COMET]), headers={"etag": '"1"', "last-modified": modified})
    assert len(await watch.feed(stale)) == 2
    await watch.feed(Answer(status=304, headers={"etag": '"2"'}))
    await watch.round()
    sent = watch.server.requests[-1].headers
    assert (sent["if-none-match"], sent["if-modified-since"]) == ('"2"', modified)


@pytest.mark.parametrize(
    ("status", "readable", "asked"),
    [
        (302, True, "/feed"),
        (301, False, "/feed"),
        (301, True, "/new/feed"),
        (308, True, "/new/feed"),
    ],
)
async def test_only_a_permanent_redirect_to_a_feed_moves_it(watch, server, status, readable, asked):
    server.routes["/feed"] = Answer(status=status, headers={"location": "/new/feed"})
    server.routes["/new/feed"] = rss([FERRY]) if readable else "<html>Back soon</html>"
    watch.sources({"url": "{url}/feed"})
    await watch.round()
    await watch.round()
    assert server.requests[2].path == asked


@pytest.mark.parametrize("until", ["600", days_ago(-0.5)], ids=["seconds", "date"])
async def test_a_throttled_site_pauses_all_its_feeds(watch, server, until):
    await watch.feed(rss([FERRY]))
    server.routes["*"] = server.routes["/feed"] = Answer(status=429, headers={"retry-after": until})
    await watch.round()
    watch.sources({"url": "{url}/feed"}, {"url": "{url}/other"})
    health = await watch.round()
    assert len(server.requests) == 2
    assert all(
        each.next_try_at - each.last_try_at > datetime.timedelta(minutes=9) for each in health
    )


@pytest.mark.parametrize(("name", "pack"), [("gzip", gzip.compress), ("br", brotli.compress)])
async def test_compressed_bodies_are_decoded_up_to_a_limit(watch, name, pack):
    assert await watch.feed(Answer(pack(rss([FERRY]).encode()), headers={"content-encoding": name}))
    watch.server.routes["/feed"] = Answer(
        pack(b" " * 26_000_000), headers={"content-encoding": name}
    )
    assert "25 MB" in await watch.error()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(status=302, headers={"location": "/feed"}), "more than 10 times"),
        (f"<rss><channel><item>{'<b>' * 600}{'</b>' * 600}</item></channel></rss>", "500 deep"),
        ('{"items": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=["redirects", "xml", "json"],
)
async def test_an_endless_reply_is_refused_with_its_cause(watch, server, answer, cause):
    server.routes["/feed"] = answer
    watch.sources({"url": "{url}/feed"})
    assert cause in await watch.error()


async def test_a_failing_feed_backs_off_to_a_ceiling_and_recovers(watch, server):
    server.routes["/feed"] = Answer(status=502)
    watch.sources({"url": "{url}/feed"})
    first, second = [(await watch.round())[0] for _ in range(2)]
    assert (second.state, "502" in second.error.raw) == ("failing", True)
    assert second.next_try_at - first.next_try_at > datetime.timedelta(minutes=1)
    assert visits.retry_delay(1000) == datetime.timedelta(hours=4)
    assert await watch.feed(rss([FERRY]))


async def test_a_slow_feed_delays_no_other(watch, server):
    release = threading.Event()
    server.routes = {"/slow": lambda _: release.wait(30) and rss([COMET]), "/quick": rss([FERRY])}
    watch.sources({"url": "{url}/slow"}, {"url": "{url}/quick"})
    visiting = asyncio.create_task(watch.round())
    assert [item["title"] for item in await eventually(watch.items)] == [FERRY["title"]]
    release.set()
    await visiting


async def test_replicas_fetch_no_source_twice(watch, server):
    server.routes["*"] = lambda request: rss([{"title": request.path, "link": request.path}])
    watch.sources(*({"url": f"{{url}}/{n}"} for n in range(60)))
    async with watch.pipeline.backend.running("collector", service.wire):
        await watch.round()
    assert len(server.requests) == len(await watch.items()) == 60
