"""Each service's paging, limits and keys, against stand-ins."""

import datetime
import re
import time

import pytest

from signalforge_collector.failures import SourceError
from signalforge_lab.stand_ins.loopback import Answer, in_turn
from signalforge_lab.stand_ins.news import rss

NOW = datetime.datetime.now(datetime.UTC)
KEYS = ("MINIFLUX_API_KEY", "FRED_API_KEY", "SEC_USER_AGENT", "YOUTUBE_API_KEY", "GITHUB_TOKEN")
SOURCES = {
    "miniflux": {"url": "{url}"},
    "github": {"repo": "skarv/helm"},
    "github_advisories": {"ecosystem": "pip"},
    "cisa_kev": {"url": "{url}"},
    "osv": {"ecosystem": "PyPI", "packages": ["helm"], "exploited_url": "{url}"},
    "hackernews": {},
    "arxiv": {"categories": ["cs.CL"]},
    "semantic_scholar": {"query": "ferries"},
    "reddit": {"subreddit": "ferries", "api_url": "{url}"},
    "bluesky": {"account": "skarv.example"},
    "youtube": {"channel": "UCferry", "api_url": "{url}"},
    "sec_edgar": {"company": "7", "archive_url": "{url}"},
    "fred": {"series": "FARES"},
    "coingecko": {"coins": ["krill"]},
}
FARES = {"seriess": [{"title": "Fare inflation", "units": "Percent", "frequency": "Monthly"}]}
EMPTY = {
    "miniflux": {"total": 0, "entries": None},
    "cisa_kev": {"vulnerabilities": []},
    "osv": {},
    "hackernews": {"hits": []},
    "arxiv": rss([]),
    "semantic_scholar": {"total": 0, "offset": 0},
    "reddit": rss([]),
    "bluesky": {"feed": []},
    "youtube": {"items": []},
    "sec_edgar": {"name": "Skarv", "filings": {"recent": {}}},
    "fred": FARES | {"observations": []},
}


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name in KEYS:
        monkeypatch.setenv(name, "dummy-source-key")
    monkeypatch.delenv("REDDIT_CLIENT_ID", raising=False)


def source(kind, **given):
    return (
        {"kind": kind}
        | ({} if "url" in SOURCES[kind] else {"base_url": "{url}"})
        | SOURCES[kind]
        | given
    )


def hit(number, **given):
    made = int(NOW.timestamp()) - number
    return {
        "objectID": str(number),
        "created_at_i": made,
        "title": f"Post {number}",
        "points": 200,
    } | given


def post(name, **given):
    data = {"name": name, "title": name, "permalink": f"/r/ferries/{name}", "score": 9}
    return {"data": data | {"created_utc": NOW.timestamp()} | given}


@pytest.fixture
def reddit_login(monkeypatch, server):
    monkeypatch.setenv("REDDIT_CLIENT_ID", "id")
    monkeypatch.setenv("REDDIT_CLIENT_SECRET", "secret")
    server.routes["/api/v1/access_token"] = {"access_token": "token"}


@pytest.mark.parametrize("kind", SOURCES)
async def test_an_empty_reply_is_fine_nonsense_is_named_and_throttling_is_obeyed(
    watch, server, kind
):
    watch.sources(source(kind))
    server.routes["*"] = EMPTY.get(kind, [])
    assert await watch.titles() == []
    server.routes["*"] = "<html>Down for maintenance</html>"
    assert "log" not in await watch.error()
    server.routes["*"] = Answer(status=429, headers={"retry-after": "900"})
    assert "fewer requests" in await watch.error()
    asked = len(server.requests)
    await watch.round()
    assert len(server.requests) == asked


@pytest.mark.parametrize(
    ("kind", "key"), [("miniflux", KEYS[0]), ("fred", KEYS[1]), ("sec_edgar", KEYS[2])]
)
async def test_a_source_without_its_key_is_disabled(watch, server, monkeypatch, kind, key):
    monkeypatch.delenv(key)
    watch.sources(source(kind))
    (health,) = await watch.round()
    assert (health.state, key in health.error.raw, server.requests) == ("disabled", True, [])


async def test_miniflux_resumes_after_the_last_stored_page(watch, server):
    def page(*ids):
        return {
            "total": 3,
            "entries": [{"id": n, "title": f"E{n}", "url": f"https://p.example/{n}"} for n in ids],
        }

    watch.sources(source("miniflux"))
    server.routes["/v1/entries"] = in_turn(page(1, 2), Answer(status=500), page(3), page())
    assert "500" in await watch.error()
    assert await watch.titles() == ["E1", "E2", "E3"]
    assert [request.query["after_entry_id"] for request in server.requests] == ["0", "2", "2", "3"]


async def test_github_pages_releases_learns_tags_and_waits_for_its_limit(watch, server):
    def release(n, **given):
        url = f"https://github.com/skarv/helm/releases/tag/v{n}"
        return {
            "id": n,
            "tag_name": f"v{n}",
            "html_url": url,
            "published_at": NOW.isoformat(),
        } | given

    more = {"link": f'<{server.url}/page2>; rel="next"', "etag": '"1"'}
    server.routes = {
        "/repos/skarv/helm/releases": in_turn(
            Answer([release(3, prerelease=True), release(2)], headers=more), Answer(status=304)
        ),
        "/page2": [release(1)],
        "/repos/skarv/helm/tags": in_turn(
            [{"name": "v0"}], [{"name": n} for n in ("v4", "v2", "v0")]
        ),
    }
    watch.sources(source("github", watch=["releases", "tags"]))
    assert sorted(await watch.titles()) == [f"skarv/helm v{n} is released" for n in (1, 2)]
    assert (await watch.titles())[2:] == ["skarv/helm has the new tag v4"]
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 3000)}
    server.routes = {"*": Answer({}, 403, spent)}
    (health,) = await watch.round()
    assert health.next_try_at - health.last_try_at > datetime.timedelta(minutes=45)


async def test_hacker_news_pages_by_time_and_takes_a_story_once_it_has_risen(watch, server):
    hits = [hit(1), hit(2, points=3), hit(3)]

    def search(request):
        bound = re.search(r"<=(\d+)", request.query["numericFilters"])
        return {
            "hits": [each for each in hits if not bound or each["created_at_i"] <= int(bound[1])][
                :2
            ]
        }

    server.routes["*"] = search
    watch.sources(source("hackernews"))
    assert await watch.titles() == ["Post 1", "Post 3"]
    hits[1]["points"] = 150
    assert await watch.titles() == ["Post 1", "Post 3", "Post 2"]


async def test_arxiv_leaves_out_old_papers(watch, server):
    def paper(name):
        abstract = f"arXiv:{name}v1 Announce Type: new Abstract: We study ferries."
        return {"title": name, "guid": f"oai:arXiv.org:{name}v1", "description": abstract}

    server.routes["/rss/cs.CL"] = rss([paper(f"{NOW:%y%m}.00001"), paper("1901.00002")])
    watch.sources(source("arxiv"))
    assert await watch.titles() == [f"{NOW:%y%m}.00001"]
    assert (await watch.items())[0]["text"] == "We study ferries."


async def test_semantic_scholar_tracks_citations_and_names_an_unknown_paper(watch, server):
    paper = {"paperId": "p", "title": "Ferries", "url": "https://s.example/p"}
    server.routes["*"] = in_turn(*([paper | {"citationCount": n}, None] for n in (10, 30)))
    watch.sources(source("semantic_scholar", query="", papers=["CorpusId:1", "CorpusId:2"]))
    assert "CorpusId:2" in await watch.error()
    assert (await watch.titles())[-1] == "“Ferries” has 30 citations, against 10 before"


@pytest.mark.usefixtures("reddit_login")
async def test_reddit_renews_its_token_and_pages(watch, server):
    server.routes["/r/ferries/new"] = in_turn(
        Answer(status=401),
        {"data": {"children": [post("a"), post("b", selftext="[removed]")], "after": "b"}},
        {"data": {"children": [post("c"), post("d", score=1)], "after": None}},
    )
    watch.sources(source("reddit", min_score=5))
    assert await watch.titles() == ["a", "c"]
    assert len(server.asked("/api/v1/access_token")) == 2


async def test_youtube_pages_and_waits_out_its_quota(watch, server):
    def page(name, **more):
        snippet = {"title": name, "publishedAt": NOW.isoformat(), "resourceId": {"videoId": name}}
        return {"items": [{"snippet": snippet}]} | more

    spent = Answer({"error": {"errors": [{"reason": "quotaExceeded"}]}}, 403)
    server.routes["*"] = in_turn(page("a", nextPageToken="2"), page("b"), spent)
    watch.sources(source("youtube"))
    assert await watch.titles() == ["a", "b"]
    assert "fewer requests" in await watch.error()


async def test_edgar_finds_a_ticker_and_names_the_event(watch, server):
    columns = {"accessionNumber": ["0-2", "0-1"], "form": ["4", "8-K"], "items": ["", "1.05"]}
    server.routes = {
        "/files/company_tickers.json": {"0": {"cik_str": 7, "ticker": "SKV"}},
        "/submissions/CIK0000000007.json": {
            "name": "Skarv",
            "filings": {"recent": columns | {"filingDate": ["2024-05-01"] * 2}},
        },
    }
    watch.sources(source("sec_edgar", company="skv"))
    assert await watch.titles() == [
        "Skarv files a current report (Form 8-K) on a cybersecurity incident"
    ]


async def test_fred_tells_releases_and_revisions(watch, server):
    def observed(*values):
        return {
            "observations": [{"date": f"2024-0{n}-01", "value": v} for n, v in enumerate(values, 1)]
        }

    server.routes = {
        "/fred/series": FARES,
        "/fred/series/observations": in_turn(
            observed("3.0", "3.1", "."), observed("3.0", "3.3", "2.9")
        ),
    }
    watch.sources(source("fred"))
    await watch.round()
    assert await watch.titles() == [
        "Fare inflation rose to 3.1% for February 2024, from 3%",
        "Fare inflation was revised to 3.3% for February 2024, from 3.1%",
        "Fare inflation fell to 2.9% for March 2024, from 3.3%",
    ]


async def test_a_tracked_number_continues_its_story_and_ticks_stay_out(watch, server):
    watch.sources(source("coingecko"))
    briefs = []
    async with watch.pipeline.running("curator", "editor", "validator"):
        for price in (100, 101, 130):
            now = datetime.datetime.now(datetime.UTC).isoformat()
            server.routes["*"] = [
                {"id": "krill", "name": "Krill", "current_price": price, "last_updated": now}
            ]
            await watch.round()
            briefs.append(await watch.pipeline.close())
    (moved,) = briefs[2].stories
    decided = await watch.pipeline.export("decisions", "default")
    assert not briefs[1].stories
    assert {each["story_id"] for each in decided} == {moved.story_id}
    assert "$130, from $100" in moved.title.raw


@pytest.mark.usefixtures("reddit_login")
async def test_one_article_by_three_ways_is_one_publisher_with_its_discussions(watch, server):
    url, title = "https://paper.example/ferry", "Ferry strikes pier at Port Ansel"
    server.routes |= {
        "/feed": rss([{"title": title, "link": f"{url}?utm_source=rss"}]),
        "/api/v1/search_by_date": {"hits": [hit(1, url=url, title=title)]},
        "/r/ferries/new": {"data": {"children": [post("a", url=f"{url}?fbclid=1", title=title)]}},
    }
    watch.sources({"url": "{url}/feed"}, source("hackernews"), source("reddit"))
    await watch.round()
    items = await watch.items()
    assert {item["publisher"] for item in items} == {"paper.example"}
    assert len({link for item in items for link in item["discussions"]}) == 2


@pytest.mark.parametrize(
    ("units", "told"),
    [
        ("Billions of Chained 2017 Dollars", "$31.5 billion"),
        ("Current U.S. Dollars", "$31.5"),
        ("Taiwan Dollars to One U.S. Dollar", "31.5 (Taiwan Dollars to One U.S. Dollar)"),
        ("Millions of Canadian Dollars", "31.5 million (Canadian Dollars)"),
        ("U.S. Dollars to One Euro", "31.5 (U.S. Dollars to One Euro)"),
        ("Percentage Points at Annual Rate", "31.5 percentage points"),
        ("Percent of GDP", "31.5%"),
        ("Percentile", "31.5 (percentile)"),
        ("Thousands of Persons", "31.5 thousand (persons)"),
    ],
)
async def test_fred_shows_a_number_in_its_own_unit(server, harvest, units, told):
    server.routes = {
        "/fred/series": {"seriess": [{"title": "Fares", "units": units, "frequency": "Annual"}]},
        "/fred/series/observations": {"observations": [{"date": "2024-01-01", "value": "31.5"}]},
    }
    (entry,) = (await harvest(source("fred"))).entries
    assert entry.title.raw == f"Fares was {told} for 2024"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(status=302, headers={"location": "/login/?dest=/r/ferries"}), "REDDIT_CLIENT_ID"),
        (Answer(status=403), "REDDIT_CLIENT_ID"),
        (Answer(status=404), "REDDIT_CLIENT_ID"),
        (Answer(status=410), "REDDIT_CLIENT_ID"),
        ("<html>Welcome to Reddit</html>", "REDDIT_CLIENT_ID"),
        (Answer(status=302, headers={"location": "/subreddits/search.rss?q=f"}), "no such"),
    ],
)
async def test_reddits_refusal_of_a_feed_is_told_from_an_unknown_name(
    server, harvest, answer, cause
):
    server.routes["*"] = answer
    with pytest.raises(SourceError, match=cause):
        await harvest(source("reddit"))


async def test_semantic_scholar_stays_within_reach_and_sends_no_hyphen(server, harvest):
    def search(request):
        end = int(request.query["offset"]) + int(request.query["limit"])
        return {"total": 5000, "next": end} if end < 1000 else Answer(status=400)

    server.routes["*"] = search
    await harvest(source("semantic_scholar", query="roll-on ferries"))
    last = server.requests[-1].query
    assert (last["query"], last["offset"], last["limit"]) == ("roll on ferries", "900", "99")


@pytest.mark.parametrize("status", [403, 404])
async def test_a_private_repository_gives_its_releases_without_advisories(server, harvest, status):
    release = {"id": 1, "tag_name": "v2.4.0", "name": "v2.4.0", "published_at": NOW.isoformat()}
    server.routes = {
        "/repos/skarv/helm": {"private": True},
        "/repos/skarv/helm/releases": [release],
        "*": Answer({}, status),
    }
    found = await harvest(source("github"))
    assert [entry.title.raw for entry in found.entries] == ["skarv/helm v2.4.0 is released"]
    assert not found.warning
    assert "private" in (await harvest(source("github", watch=["advisories"]))).warning
    with pytest.raises(SourceError, match="GITHUB_TOKEN"):
        await harvest(source("github", repo="skarv/typo", watch=["advisories"]))
