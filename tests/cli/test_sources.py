import pytest

from signalforge_collector import discovery
from signalforge_lab.stand_ins.loopback import Answer, in_turn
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
