import subprocess
import sys
from pathlib import Path

import feedparser
import httpx
import pytest

from tests.support.pipeline import filler_stories


@pytest.fixture
def api(reader_of):
    return reader_of("demo")


def test_pages_follow_each_other(api):
    first = api.get("/briefs", params={"limit": 2}).json()
    second = api.get("/briefs", params={"limit": 2, "cursor": first["next"]}).json()
    assert [each["date"][-2:] for each in first["results"] + second["results"]] == [
        "05",
        "04",
        "03",
    ]
    assert second["next"] is None


def test_an_unchanged_answer_is_not_sent_again(api):
    etag = api.get("/briefs/latest").headers["etag"]
    assert api.get("/briefs/latest", headers={"if-none-match": etag}).status_code == 304


def test_every_quote_stands_in_the_item_that_it_names(api):
    claims = [
        claim for story in api.get("/briefs/latest").json()["stories"] for claim in story["claims"]
    ]
    assert claims
    for claim in claims:
        item = api.get(f"/items/{claim['item_id']}", params={"version": claim["version"]}).json()
        assert claim["quote"] in f"{item['title']}\n{item['text']}"


def test_the_page_links_the_feed_of_its_lineage(served):
    assert 'href="feed.xml?lineage=demo"' in httpx.get(f"{served.address}/?lineage=demo").text
    assert 'href="feed.xml"' in httpx.get(served.address).text


def test_why_ignores_a_fragment(api):
    url = api.get("/briefs/latest").json()["stories"][0]["headline"]["url"]
    assert api.get("/why", params={"url": f"{url}#comments"}).json()["outcome"] == "in_brief"


def test_the_atom_feed_has_stable_ids(served, api):
    feeds = [
        feedparser.parse(api.get(f"{served.address}/feed.xml", headers={"host": host}).text)
        for host in ("localhost", "127.0.0.1")
    ]
    ids = [[entry.id for entry in feed.entries] for feed in feeds]
    assert not feeds[0].bozo and ids[0] == ids[1] and len(set(ids[0])) == 3


def test_the_atom_feed_gains_each_new_brief(served):
    for day in (1, 2):
        news = served.write_lines("more.jsonl", filler_stories(day, 1))
        served.output("replay", news, "--lineage", "more")
        feed = httpx.get(f"{served.address}/feed.xml", params={"lineage": "more"})
        assert len(feedparser.parse(feed.text).entries) == day


def test_writes_and_foreign_hosts_are_refused(api):
    assert api.post("/briefs").status_code == 405
    assert api.get("/briefs", headers={"host": "elsewhere.example"}).status_code == 400


def test_a_public_reader_shows_only_what_was_published(served, api, configure):
    private = ["/inbox", "/sources", "/runs", "/spend", "/why", "/briefs/2025-03-05/stories"]
    private.append(f"{served.address}/metrics")

    def statuses():
        return {api.get(path, params={"url": "https://a.example/"}).status_code for path in private}

    assert statuses() == {200}
    assert api.get("/search", params={"q": "roundup"}).json()["results"]
    configure(allowed_hosts=["news.example"])
    assert statuses() == {404}
    assert not api.get("/search", params={"q": "roundup"}).json()["results"]


def test_metrics_count_the_decisions(served):
    assert (
        'judge="local",lineage="odd",outcome="story"} 2'
        in httpx.get(f"{served.address}/metrics").text
    )


def test_schemathesis_finds_no_server_error(served, tmp_path):
    (tmp_path / "schemathesis.toml").write_text('[parameters]\nlineage = "demo"\n')
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{served.address}/openapi.json",
    ]
    command += ["--checks", "not_a_server_error,response_schema_conformance", "--seed", "1"]
    command += ["--phases", "coverage,fuzzing", "--max-examples", "20"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
