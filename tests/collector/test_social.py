"""Bluesky and Mastodon, against stand-ins."""

import datetime

import pytest

from signalforge_collector.failures import SourceError, ThrottledError
from signalforge_lab.stand_ins.loopback import Answer, in_turn

NOW = datetime.datetime.now(datetime.UTC)
SOON = NOW + datetime.timedelta(minutes=4)
BLUESKY = {"kind": "bluesky", "account": "@skarv.example", "base_url": "{url}"}
MASTODON = {"kind": "mastodon", "account": "@skarv@harbour.example", "base_url": "{url}"}
CARD = {"title": "Ferry strikes pier", "description": "Nobody was hurt."}
ARTICLE = "https://paper.example/2031/ferry-strikes-pier"


def hours_ago(hours):
    return (NOW - datetime.timedelta(hours=hours)).isoformat()


def skeet(number, text, embed=None, **record):
    post = {
        "uri": f"at://did:plc:skarv/app.bsky.feed.post/{number}",
        "author": {"did": "did:plc:skarv", "handle": "skarv.example"},
        "record": {"text": text, "createdAt": hours_ago(number)} | record,
        "indexedAt": hours_ago(number),
        "embed": embed,
    }
    return {"post": post}


def status(number, content, **given):
    url = f"https://harbour.example/@skarv/{number}"
    made = {"id": str(number), "uri": url, "created_at": hours_ago(number), "reblog": None}
    return made | {"content": f"<p>{content}</p>"} | given


@pytest.fixture
def toots(server):
    server.routes["/api/v1/accounts/lookup"] = {"id": "77", "username": "skarv"}
    return lambda answer: server.routes.update({"/api/v1/accounts/77/statuses": answer})


async def test_bluesky_pages_past_an_old_repost_and_then_only_to_what_it_knows(server, harvest):
    repost = skeet(9000, "Not theirs") | {"reason": {"$type": "app.bsky.feed.defs#reasonRepost"}}
    pages = {
        None: {"feed": [skeet(1, "One"), repost, skeet(2, "Re", reply={"root": 1})], "cursor": "2"},
        "2": {"feed": [skeet(3, "Two"), skeet(100, "Old")], "cursor": "3"},
    }
    server.routes["*"] = lambda request: pages[request.query.get("cursor")]
    found = await harvest(BLUESKY, oldest=NOW - datetime.timedelta(days=3))
    assert [entry.text.raw for entry in found.entries] == ["One", "Two", "Old"]
    assert found.entries[0].url == "https://bsky.app/profile/did:plc:skarv/post/1"
    await harvest(BLUESKY)
    assert [request.query["actor"] for request in server.requests] == ["skarv.example"] * 3


async def test_a_shared_link_has_its_publishers_words_and_a_long_remark_stands_apart(
    server, harvest
):
    remark = (
        "渡輪 officials ignored three written warnings about worn thrusters, inspection records "
        "show, while insurers quietly doubled premiums across northern routes last winter."
    )
    start = len(remark.encode()) + 1
    link = {"index": {"byteStart": start, "byteEnd": start + 23}, "features": [{"uri": ARTICLE}]}
    embed = {"external": CARD | {"uri": ARTICLE}}
    long = skeet(2, f"{remark} paper.example/2031/f...", {"media": embed}, facets=[link])
    server.routes["*"] = {"feed": [skeet(1, "Worth a read", embed), long]}
    shared, _, own = (await harvest(BLUESKY)).entries
    assert (shared.url, shared.text.raw, shared.secondhand) == (ARTICLE, "Nobody was hurt.", True)
    assert shared.discussions == ("https://bsky.app/profile/did:plc:skarv/post/1",)
    assert own.text.raw == remark


async def test_mastodon_pages_and_takes_only_the_accounts_own_public_posts(server, harvest, toots):
    address = '<a href="x"><span class="invisible">https://</span><span>a.example/b</span></a>'
    first = [
        status(1, f"Sailings resume {address}"),
        status(2, "", reblog={"id": "5"}),
        status(3, "And more", in_reply_to_id="1"),
        status(4, "For followers", visibility="private"),
    ]
    more = {"link": f'<{server.url}/next>; rel="next"'}
    toots(in_turn(Answer(first, headers=more), [status(5, "See", card=CARD | {"url": ARTICLE})]))
    own, shared = (await harvest(MASTODON)).entries
    assert (own.text.raw, shared.url) == ("Sailings resume", ARTICLE)
    assert server.requests[-1].query["max_id"] == "4"
    await harvest(MASTODON)
    assert [each.query for each in server.asked("/api/v1/accounts/lookup")] == [{"acct": "skarv"}]


@pytest.mark.parametrize(
    ("source", "reset"),
    [
        (BLUESKY, {"ratelimit-reset": str(int(SOON.timestamp()))}),
        (MASTODON, {"x-ratelimit-reset": SOON.isoformat()}),
    ],
)
@pytest.mark.usefixtures("toots")
async def test_each_network_is_left_alone_until_its_limit_resets(server, harvest, source, reset):
    server.routes["*"] = Answer({}, 429, reset)
    with pytest.raises(ThrottledError) as throttled:
        await harvest(source)
    left = SOON - datetime.datetime.now(datetime.UTC)
    assert throttled.value.seconds == pytest.approx(left.total_seconds(), abs=20)


@pytest.mark.parametrize(
    ("source", "code", "cause"),
    [
        (BLUESKY, 400, "no such account"),
        (MASTODON, 404, "no such account"),
        (MASTODON, 401, "token"),
    ],
)
async def test_a_refusal_is_explained(server, harvest, source, code, cause):
    server.routes["*"] = Answer({"error": "No"}, code)
    with pytest.raises(SourceError, match=cause):
        await harvest(source)
