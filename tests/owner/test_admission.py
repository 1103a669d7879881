"""Nothing can be changed without the token, on the owner service's real role."""

import datetime

import httpx
import pytest

from signalforge_owner import app
from signalforge_shared.feedback_links import Signer

TOKEN = {"authorization": "Bearer right"}
READER = "http://127.0.0.1:8420"
MUTE = {"action": "mute", "story": "s1"}


@pytest.fixture
async def owner(backend):
    backend.told = {"owner_token": "right", "link_key": "key"}
    served = app.create(await backend.pool("owner"), await backend.environment("owner"))
    async with httpx.AsyncClient(
        transport=httpx.ASGITransport(served), base_url="http://o/api/v1"
    ) as client:
        client.recorded = lambda: backend.admin.fetchval("SELECT count(*) FROM commands")
        yield client


def signed(verdict="useful", key="key", age=0):
    sent = datetime.datetime.now(datetime.UTC).date() - datetime.timedelta(days=age)
    link = Signer(key).link(READER, verdict, "s1", sent)
    return {"action": verdict, "story": "s1", "signature": link.rpartition("/")[2]}


async def test_only_the_token_from_the_readers_page_records_a_command(owner):
    for offered in ("", "Bearer", "Bearer wrong", "Bearer righ", "right", "Bearer key"):
        headers = {"authorization": offered, "origin": READER}
        assert (await owner.post("/commands", json=MUTE, headers=headers)).status_code == 401
        for path in ("/overview", "/commands/1"):
            assert (await owner.get(path, headers=headers)).status_code == 401
    for origin in ("https://other.example", "null", "http://127.0.0.1:9999", "http://[", ""):
        reply = await owner.post("/commands", json=MUTE, headers=TOKEN | {"origin": origin})
        assert reply.status_code == 403 and "access-control-allow-origin" not in reply.headers
    assert (await owner.get("/commands", params=MUTE, headers=TOKEN)).status_code == 405
    assert await owner.recorded() == 0
    reply = await owner.post("/commands", json=MUTE, headers=TOKEN | {"origin": READER})
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (202, READER)
    assert await owner.recorded() == 1


async def test_a_link_gives_its_own_feedback_and_nothing_else(owner):
    forged = [
        signed(key="other"),
        signed(age=32),
        signed() | {"story": "s2"},
        signed() | {"action": "not_useful"},
        signed() | {"signature": "99991231-" + signed()["signature"].partition("-")[2]},
        signed("mute"),
    ]
    for each in forged:
        assert (await owner.post("/feedback", json=each)).status_code in (401, 422)
    assert (await owner.get("/feedback", params=signed())).status_code == 405
    assert await owner.recorded() == 0
    assert (await owner.post("/feedback", json=signed(age=29))).status_code == 202


async def test_a_bad_request_is_refused_with_its_cause(owner):
    bad = {
        b"{": 422,
        b'{"action": "drop"}': 422,
        b'{"action": "set_interests", "interests": [{"topic": "a", "weight": 7}]}': 422,
        b'{"action": "set_interests", "interests": [{"topic": "a\\u0000"}]}': 422,
        b" " * 5_000_000: 413,
    }
    for body, status in bad.items():
        reply = await owner.post("/commands", content=body, headers=TOKEN)
        assert reply.status_code == status and reply.json()["detail"]
    assert (await owner.get(f"/commands/{10**30}", headers=TOKEN)).status_code == 404
    assert await owner.recorded() == 0
