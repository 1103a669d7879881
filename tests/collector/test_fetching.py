"""Cookies, the user agent and proxies. Every server and proxy here is on loopback."""

import asyncio
import contextlib
import os

import httpx
import pytest
from pydantic import ValidationError

from signalforge_collector.failures import SourceError
from signalforge_collector.web.client import Web
from signalforge_lab.stand_ins.loopback import Answer
from signalforge_shared.config.collector import CollectorSettings
from tests.collector.test_articles import web_with


@pytest.fixture(autouse=True)
def no_inherited_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


async def get(url, headers=None, **settings):
    web = Web(CollectorSettings(**settings))
    try:
        return await web.request(url, headers=headers)
    finally:
        await web.close()


@pytest.mark.parametrize("login", ["", "pat:secret@"])
async def test_a_cookie_comes_back_within_its_chain_of_redirects(server, login):
    def feed(request):
        if request.headers.get("cookie") == "pass=1":
            return "News"
        return Answer(status=302, headers={"location": "/gate"})

    back = {"location": f"{server.url}/feed", "set-cookie": "pass=1; Path=/"}
    server.routes = {"/feed": feed, "/gate": Answer(status=302, headers=back)}
    assert (await get(server.url.replace("//", f"//{login}") + "/feed")).body == b"News"


async def test_a_cookie_reaches_no_other_site_and_no_later_request():
    sent = []
    way = {"/1": "http://other.example/2", "/2": "http://paper.example/3"}

    def answer(request):
        sent.append(request.headers.get("cookie"))
        if to := way.get(request.url.path):
            cookie = f"from={request.headers['host']}"
            return httpx.Response(302, headers={"location": to, "set-cookie": cookie})
        return httpx.Response(200)

    web = web_with(answer)  # both sites have one IP address, to which the requests are pinned
    await web.request("http://paper.example/1", found_in_content=True)
    await web.request("http://paper.example/3")
    assert sent == [None, None, "from=paper.example", None]


async def test_the_user_agent_is_a_setting_which_a_service_may_overrule(server):
    server.routes = {"/old": Answer(status=302, headers={"location": "/new"}), "/new": ""}
    await get(f"{server.url}/old", user_agent="Reader/2")
    await get(f"{server.url}/new", {"User-Agent": "Filings"}, user_agent="Reader/2")
    agents = [request.headers["user-agent"] for request in server.requests]
    assert agents == ["Reader/2", "Reader/2", "Filings"]


@pytest.mark.parametrize("agent", ["", "Läsare", "One\nTwo"])
def test_a_user_agent_that_http_cannot_carry_is_refused(agent):
    with pytest.raises(ValidationError, match="printable ASCII"):
        CollectorSettings(user_agent=agent)


@contextlib.asynccontextmanager
async def proxy(serve):
    async def once(reader, writer):
        await serve(reader, writer)
        writer.close()

    async with await asyncio.start_server(once, "127.0.0.1", 0) as listening:
        yield f"127.0.0.1:{listening.sockets[0].getsockname()[1]}"


@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
async def test_a_socks_proxy_carries_the_request(monkeypatch, scheme):
    asked = []

    async def socks(reader, writer):
        await reader.readexactly(3)
        writer.write(b"\x05\x00")  # no login is needed
        *_, length = await reader.readexactly(5)
        asked.append((await reader.readexactly(length + 2))[:length])
        writer.write(b"\x05\x00\x00\x01" + bytes(6))  # connected
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: 4\r\n\r\nNews")

    async with proxy(socks) as address:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{address}")
        assert (await get("http://paper.example/feed")).body == b"News"
    assert asked == [b"paper.example"]


async def test_a_proxy_that_does_not_speak_socks_is_named(monkeypatch, server):
    async def http(reader, writer):
        await reader.readexactly(3)
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    async with proxy(http) as address:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{address}")
        with pytest.raises(SourceError, match="proxy would not"):
            await get(server.url)


@pytest.mark.parametrize("scheme", ["socks4", "socks", "ftp"])
async def test_a_proxy_of_another_kind_is_named_and_not_bypassed(monkeypatch, server, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://pat:secret@127.0.0.1:{server.port}")
    with pytest.raises(SourceError, match="socks5://") as raised:
        await get(server.url)
    assert "secret" not in str(raised.value) and not server.requests
