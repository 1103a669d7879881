import base64
import os

import pytest

from signalforge_collector import discovery
from signalforge_collector.feeds.documents import NotAFeedError
from signalforge_lab.stand_ins.loopback import Answer, Loopback, in_turn
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.errors import BadInputError
from tests.support.mail import PASSWORD, USER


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
        ("https://bsky.app/profile/skarv.example", "bluesky skarv.example"),
        ("https://www.cisa.gov/known-exploited-vulnerabilities-catalog", "cisa_kev"),
        ("@skarv.bsky.social", "bluesky skarv.bsky.social"),
        ("@skarv@harbour.example", "mastodon skarv@harbour.example"),
    ],
)
def test_a_services_address_is_recognised(url, label):
    assert (discovery.account(url) or discovery.recognise(url)).label == label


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


def test_a_page_without_a_feed_is_previewed_and_added(home, server):
    titles = ("Skarv orders two electric ferries", "The Port Ansel route reopens")
    server.routes["/news"] = "<html><title>Skarv news</title>" + "".join(
        f'<p>2031-03-0{n} <a href="/news/{n}">{title}</a></p>' for n, title in enumerate(titles, 1)
    )
    url = f"{server.url}/news"
    assert home.output("sources", "add", url, "--dry-run").splitlines()[:4] == [
        f"Would add Skarv news ({url})",
        "Found 2 entries by its links:",
        f"  2031-03-01  {titles[0]}",
        f"              {url}/1",
    ]
    assert not home.home.settings().sources
    home.output("sources", "add", url, "--selector", "p a")
    (added,) = home.home.settings().sources
    assert (added.kind, added.selector) == ("page", "p a")


async def test_a_page_with_nothing_to_follow_is_refused(server, web):
    server.routes["/"] = "<html><p>Welcome aboard</p></html>"
    with pytest.raises(NotAFeedError, match=r"names no feed.*--selector"):
        await discovery.find(web, server.url)


async def test_a_profile_is_a_mastodon_account_only_if_its_server_says_so(server, web):
    server.routes = {"/@skarv": "<html></html>", "/feed": rss([])}
    assert (await discovery.find(web, f"{server.url}/@skarv")).source.kind == "feed"
    server.routes["/api/v1/accounts/lookup"] = {"id": "7", "username": "skarv"}
    source = (await discovery.find(web, f"{server.url}/@skarv")).source
    assert (source.kind, source.address) == ("mastodon", server.url)


def test_a_mail_folder_is_checked_and_its_password_is_not_written(home, mailbox):
    mailbox.deliver("Newsletters")
    address = f"imaps://{USER}@127.0.0.1:{mailbox.tls_port}"
    mistyped = home.call("sources", "add", f"{address}/newsleters")
    assert (mistyped.returncode, "Did you mean Newsletters?" in mistyped.stderr) == (2, True)
    assert home.output("sources", "add", f"{address}/Newsletters") == "Added imap Newsletters\n"
    assert PASSWORD not in home.home.config_file.read_text()


@pytest.mark.parametrize("given", ["imaps://pat:secret@mail.example/News", "imaps://mail.example"])
def test_a_mail_address_with_a_password_or_without_a_folder_is_refused(given):
    with pytest.raises(BadInputError) as refusal:
        discovery.account(given)
    assert "secret" not in str(refusal.value)
