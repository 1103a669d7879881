"""The collector, on what real sites and services sent."""

import json
import re

import httpx
import pytest

from signalforge_collector import articles
from signalforge_collector.feeds import decoding, opml
from signalforge_collector.web.replies import Reply
from signalforge_lab.stand_ins.loopback import in_turn
from tests.collector.test_apis import keys, source  # noqa: F401
from tests.support.items import make_item

GARBLED = re.compile(r"\ufffd|Ã[\x80-\xbf]|&(?:amp|#\d+);|</?(?:p|a|br|div)[ >]")


async def test_every_sample_feed_is_read_whole(watch, server, reference):
    files = sorted((reference / "samples/feeds").iterdir())
    server.routes = {f"/{file.name}": file.read_bytes() for file in files}
    watch.sources(*({"url": f"{{url}}/{file.name}", "name": file.name} for file in files))
    health = {each.name.raw: each for each in await watch.round()}
    assert len(health) == 25
    for file in files:
        body, found = file.read_bytes(), health[file.name]
        as_json = file.suffix == ".json"
        listed = (
            json.loads(body)["items"] if as_json else re.findall(rb"<(?:item|entry)[\s>]", body)
        )
        assert (found.state, found.items + sum(found.dropped.values())) == ("ok", len(listed)), (
            file.name
        )
        assert found.items >= 0.9 * len(listed), (file.name, found.dropped)
    assert not [each["title"] for each in await watch.items() if GARBLED.search(each["title"])]


def test_every_sample_opml_gives_all_its_feeds(reference):
    files = list((reference / "samples/opml").iterdir())
    assert len(files) == 4
    for file in files:
        found = opml.read(file.read_bytes())
        assert (len(found.feeds), found.skipped) == (file.read_bytes().count(b"xmlUrl="), [])


def test_every_sample_article_is_extracted(reference):
    files = list((reference / "samples/articles").iterdir())
    assert len(files) == 8
    for file in files:
        page = Reply(200, httpx.Headers({"content-type": "text/html"}), file.read_bytes(), "")
        title = re.search(r"<title[^>]*>(.*?)</title>", decoding.decode(page.body), re.DOTALL)[1]
        text = articles.extract(page, make_item(title)).raw
        assert len(text) > 400 and "\ufffd" not in text, file.name


@pytest.mark.parametrize(
    ("kind", "given", "replies"),
    [
        ("miniflux", {}, ["miniflux/entries.json", {"total": 0}]),
        ("github", {"watch": ["releases"]}, ["github/releases.json"]),
        ("github", {"watch": ["tags"]}, [[], "github/tags.json"]),
        ("github_advisories", {}, ["github/advisories_global.json"]),
        ("hackernews", {"min_points": 0}, ["hackernews/algolia_search_by_date.json"]),
        ("arxiv", {}, ["arxiv/rss_announcements.xml"]),
        ("semantic_scholar", {"query": "", "papers": ["a"]}, ["semantic_scholar/paper_batch.json"]),
        ("reddit", {}, ["reddit/subreddit_new.atom"]),
        ("reddit", {"min_score": 1}, [{"access_token": "t"}, "reddit/listing_info_2022.json"]),
        (
            "reddit",
            {"min_score": 1},
            [{"access_token": "t"}, "reddit/listing_new_2016.json", "end"],
        ),
        ("youtube", {}, ["youtube/playlist_items.json", {}]),
        ("youtube", {"api_key_env": "NO_KEY"}, ["youtube/channel_feed.atom"]),
        (
            "sec_edgar",
            {"company": "AAPL"},
            ["sec_edgar/company_tickers_first50.json", "sec_edgar/submissions.json"],
        ),
        ("fred", {}, ["fred/series_gdp.json", "fred/observations_gdp_2024-10.json"]),
    ],
)
async def test_recorded_replies_become_items(
    watch, server, sample, monkeypatch, kind, given, replies
):
    if given.get("min_score"):
        monkeypatch.setenv("REDDIT_CLIENT_ID", "id")
        monkeypatch.setenv("REDDIT_CLIENT_SECRET", "secret")
    replies = [{"data": {"children": []}} if each == "end" else each for each in replies]
    server.routes["*"] = in_turn(
        *(sample(each) if isinstance(each, str) else each for each in replies)
    )
    watch.sources(source(kind, **given))
    titles = await watch.titles() or await watch.titles()
    assert titles and not any(map(GARBLED.search, titles))
    assert "corrupt" not in await watch.pipeline.admin.fetchval("SELECT dropped::text FROM sources")


async def test_a_recorded_price_is_read_and_found_stale(watch, server, sample):
    server.routes["*"] = sample("coingecko/coins_markets_eth.json")
    coins = [coin["id"] for coin in json.loads(server.routes["*"])]
    watch.sources(source("coingecko", coins=coins))
    (health,) = await watch.round()
    assert (health.error, health.dropped) == (None, {"stale": len(coins)})


@pytest.mark.parametrize("name", ["article", "de", "en", "nl", "paywall"])
def test_no_sample_wall_is_kept(sample, name):
    page = Reply(200, httpx.Headers(), sample(f"field/consent-wall/{name}.html"), "")
    title = re.search(r"<title>(.*?)</title>", page.body.decode())[1]
    assert bool(articles.extract(page, make_item(title))) == (name == "article")


async def test_awkward_feeds_give_the_right_items(watch, server, sample):
    names = [
        "google-alerts/feed.xml",
        "github-releases-atom/a-alike.xml",
        "github-releases-atom/b-alike.xml",
        "json-plain-text/feed.json",
        "reddit-as-feed/feed.xml",
        "reddit-as-feed/publisher.xml",
        "wordpress-footer/de.xml",
    ]
    server.routes = {f"/{name}": sample(f"field/{name}") for name in names}
    watch.sources(*({"url": f"{{url}}/{name}"} for name in names))
    await watch.round()
    items = await watch.items()
    by_publisher = {item["publisher"]: item for item in items}
    assert len(items) == 8
    assert {"gazette.example", "courier.example", "herald.example"} < set(by_publisher)
    assert {item["title"] for item in items if item["publisher"] == "github.com"} == {
        f"invented-org/{project} v2.4.0 is released" for project in ("quillbase", "pixelpress")
    }
    assert by_publisher["markup.example"]["text"].count("<") == 3
    assert by_publisher["science.example"]["title"].startswith("Moss battery")
    assert "reddit.com" in by_publisher["science.example"]["discussions"][0]
    assert by_publisher["radblatt.example"]["text"].endswith("Stadtteile.")
