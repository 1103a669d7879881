import base64
import os

import pytest

from signalforge_collector import discovery
from signalforge_lab.stand_ins.loopback import Answer, Loopback, in_turn
from signalforge_lab.stand_ins.news import rss


def test_add_finds_the_feed_fetches_it_once_and_keeps_comments(home, server):
    server.routes = {
        "/": '<html><link rel="alternate" type="application/rss+xml" href="/news.xml"></html>',
        "/news.xml": in_turn(rss([], "Harbour news"), Answer(status=429)),
    }
    home.configure("# Mine, and staying")
    assert (
        home.output("sources", "add", server.url) == f"Added Harbour news ({server.url}/news.xml)\n"
    )
    assert len(server.asked("/news.xml")) == 1
    home.output("sources", "remove", "Harbour news")
    assert "# Mine, and staying" in home.home.config_file.read_text()
    assert home.output("sources", "list") == ""


def test_opml_goes_in_once_and_comes_out(home, tmp_path):
    file = tmp_path / "feeds.opml"
    file.write_text(
        '<opml><outline text="Sea"><outline text="A" xmlUrl="https://a.example/f"/></outline></opml>'
    )
    assert home.output("sources", "import", file) == "Added 1 feed\n"
    file.write_text(home.output("sources", "export"))
    assert home.output("sources", "import", file) == "Added 0 feeds; 1 already listed\n"


@pytest.mark.parametrize(
    ("url", "label"),
    [
        ("https://github.com/skarv/helm/releases", "github skarv/helm"),
        ("https://old.reddit.com/r/ferries/", "reddit ferries"),
        ("https://www.youtube.com/channel/UCferry/videos", "youtube UCferry"),
        ("https://arxiv.org/list/cs.CL/recent", "arxiv cs.CL"),
    ],
)
def test_a_services_address_is_recognised(url, label):
    assert discovery.recognise(url).label == label


def test_add_goes_through_the_proxy_in_the_env_file(home, server, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    server.routes["/feed"] = rss([], "Harbour news")
    (home.path / ".env").write_text(f"HTTP_PROXY={server.url}\n")
    with Loopback() as site:
        assert "Added Harbour news" in home.output("sources", "add", f"{site.url}/feed")
    assert not site.requests


@pytest.mark.parametrize("page", ['<link type="application/rss+xml" href="feed.xml">', ""])
async def test_a_login_is_kept_for_the_sites_own_feed(server, web, page):
    def for_members(body):
        wanted = "Basic " + base64.b64encode(b"pat@example.org:secret").decode()
        return lambda ask: (
            body if ask.headers.get("authorization") == wanted else Answer(status=401)
        )

    server.routes = {"/": for_members(f"<html>{page}</html>"), "/feed.xml": for_members(rss([]))}
    site = server.url.replace("//", "//pat%40example.org:secret@")
    assert (await discovery.find_feed(web, f"{site}/")).url == f"{site}/feed.xml"


@pytest.mark.parametrize("link", ["https://other.example/feed", "http://club.example/feed"])
def test_a_login_goes_to_no_other_site_and_not_in_the_clear(link):
    assert discovery.with_login_of("https://pat:secret@club.example/", link) == link
