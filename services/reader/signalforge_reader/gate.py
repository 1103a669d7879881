"""Wraps the whole app, so that its rules hold for every response, errors included.

It admits only reads from allowed hosts, sets the security headers, and answers repeated requests
with 304.
"""

import hashlib
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from signalforge_reader.site import Site
from signalforge_shared.serving import is_loopback, origin_of

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'{api}; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


class Gate:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        asked = Headers(scope=scope)
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        try:
            await (self._refusal(scope, asked) or self._app)(
                {**scope, "method": "GET"}, receive, keep
            )
        finally:  # after an unforeseen error, Starlette has written a 500 and raises again
            if messages:
                await self._send(messages, asked, send, with_body=scope["method"] != "HEAD")

    def _refusal(self, scope: Scope, asked: Headers) -> ASGIApp | None:
        reader = self._site.settings.reader
        allowed = {*map(_host, reader.allowed_hosts), urlsplit(reader.public_url or "").hostname}
        host = _host(asked.get("host", ""))
        if not host or not (is_loopback(host) or host in allowed or "*" in allowed):
            return JSONResponse({"detail": "This host name is not in reader.allowed_hosts."}, 400)
        if scope["method"] not in ("GET", "HEAD"):
            return JSONResponse({"detail": "The reader is read-only."}, 405, {"allow": "GET, HEAD"})
        if "\0" in scope["path"]:
            return JSONResponse({"detail": "Not Found"}, 404)
        return None

    async def _send(
        self, messages: list[Message], asked: Headers, send: Send, *, with_body: bool
    ) -> None:
        start, body = messages[0], b"".join(message.get("body", b"") for message in messages[1:])
        headers = MutableHeaders(scope=start)
        reader = self._site.settings.reader
        called = (reader.api_url, self._site.owner_url(_host(asked.get("host", ""))))
        api = "".join(f" {origin_of(url)}" for url in called if url)
        headers["content-security-policy"] = _POLICY.format(api=api)
        headers["x-content-type-options"] = "nosniff"
        headers["referrer-policy"] = "no-referrer"
        headers["cache-control"] = "no-cache"
        headers.add_vary_header("Origin")
        if (origin := asked.get("origin", "")) in map(origin_of, reader.allowed_origins):
            headers["access-control-allow-origin"] = origin
        if start["status"] == 200 and "etag" not in headers:
            # A gzip header holds the time, so it is left out.
            content = body[10:] if headers.get("content-encoding") == "gzip" else body
            headers["etag"] = f'"{hashlib.sha1(content, usedforsecurity=False).hexdigest()[:24]}"'
            known = [
                tag.strip().removeprefix("W/") for tag in asked.get("if-none-match", "").split(",")
            ]
            if headers["etag"] in known:
                start["status"], body = 304, b""
                del headers["content-length"]
        await send(start)
        await send({"type": "http.response.body", "body": body if with_body else b""})


def _host(header: str) -> str:
    try:
        return "" if "@" in header else urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""
