"""Cookies, the user agent and proxies. Every server and proxy here is on loopback."""

import asyncio
import contextlib
import os
import socket
import ssl
import subprocess

import httpx
import pytest
from pydantic import ValidationError

from signalforge_collector.failures import SourceError
from signalforge_collector.web import guard
from signalforge_collector.web.client import Web
from signalforge_lab.stand_ins.loopback import Answer
from signalforge_shared.config.collector import CollectorSettings
from tests.collector.test_articles import PUBLIC, web_with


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


@pytest.fixture
async def tunnel(monkeypatch, tmp_path):
    """A CONNECT proxy that plays each site itself. It gives the list of what it was asked for."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    command += " -subj /CN=tests -addext subjectAltName=DNS:paper.example,DNS:other.example"
    command += " -keyout key.pem -out certificate.pem"
    await asyncio.to_thread(
        subprocess.run, command.split(), cwd=tmp_path, check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    asked = []

    async def connect(reader, writer):
        asked.append((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
        writer.write(b"HTTP/1.1 200 Connected\r\n\r\n")
        await writer.start_tls(context)
        moves = b"/moved" in await reader.readuntil(b"\r\n\r\n")
        status = b"302 Found\r\nlocation: https://other.example/" if moves else b"200 OK"
        writer.write(b"HTTP/1.1 %b\r\ncontent-length: 4\r\n\r\nNews" % status)

    async with proxy(connect) as address:
        monkeypatch.setenv("HTTPS_PROXY", f"http://{address}")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
        yield asked


async def get_resolved(url, address, *, found_in_content=True):
    """Every name resolves to this address, or to none."""

    async def resolver(host):
        if not address:
            raise socket.gaierror
        return [address]

    web = Web(CollectorSettings(), resolver=resolver)
    try:
        return await web.request(url, found_in_content=found_in_content)
    finally:
        await web.close()


@pytest.mark.parametrize("found", [True, False], ids=["found link", "redirect"])
@pytest.mark.parametrize("address", [PUBLIC, None], ids=["our DNS", "only the proxy's"])
async def test_a_guarded_request_goes_through_a_tunnel_by_name(tunnel, address, found):
    reply = await get_resolved("https://paper.example/moved", address, found_in_content=found)
    assert (reply.body, tunnel) == (b"News", ["paper.example:443", "other.example:443"])


@pytest.mark.parametrize(
    ("host", "address"), [("paper.example", "127.0.0.1"), ("wiki", None), ("a.localhost.", None)]
)
async def test_a_proxy_is_not_asked_for_a_local_link(tunnel, host, address):
    with pytest.raises(guard.PrivateAddressError):
        await get_resolved(f"https://{host}/", address)
    assert not tunnel


async def test_a_host_that_is_exempt_from_the_proxy_is_pinned(monkeypatch, server):
    async def hang_up(reader, writer):
        pass

    server.routes["/"] = "News"
    monkeypatch.setattr(guard, "_is_public", lambda address: True)
    async with proxy(hang_up) as address:
        monkeypatch.setenv("HTTP_PROXY", f"http://{address}")
        monkeypatch.setenv("NO_PROXY", "paper.example")
        reply = await get_resolved(f"http://paper.example:{server.port}/", "127.0.0.1")
    assert reply.body == b"News"
