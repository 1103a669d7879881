"""Requests with a deadline, a limit on redirects, and failures in plain words."""

import asyncio
import socket
import ssl
import urllib.request
from collections.abc import Mapping
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx
import socksio

from signalforge_collector.failures import SourceError, UnreachableError
from signalforge_collector.web import bodies, guard, proxies
from signalforge_collector.web.cookies import ChainCookies
from signalforge_collector.web.replies import Reply
from signalforge_shared.config.collector import CollectorSettings

MOST_REDIRECTS = 10

_PERMANENT = (301, 308)
_HARMLESS_HEADERS = ("accept", "user-agent", "if-none-match", "if-modified-since")
_NO_CONNECTION = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, OSError)
_FAILURES = (httpx.HTTPError, httpx.InvalidURL, socksio.SOCKSError, OSError, ValueError)


class Web:
    def __init__(
        self,
        limits: CollectorSettings,
        *,
        transport: httpx.AsyncBaseTransport | None = None,
        resolver: guard.Resolver = guard.resolve,
    ) -> None:
        self.limits = limits
        self._resolver = resolver
        try:
            self._client = _client(transport)
        except (ValueError, httpx.InvalidURL):
            # Each source then reports the cause, and nothing goes out around the proxy.
            self._client = _client(_UnusableProxy())
        # NO_PROXY may exempt a host by its name, which a pinned request no longer has.
        self._direct = _client(proxies.direct_transport(self._client))

    async def close(self) -> None:
        await self._client.aclose()

    async def request(
        self,
        url: str,
        *,
        params: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
        json: Any = None,
        form: Mapping[str, str] | None = None,
        follow: bool = True,
        found_in_content: bool = False,
    ) -> Reply:
        """GET, or POST if there is a body. Only an address that the user gave may be local."""
        seconds = self.limits.timeout_seconds
        method = "GET" if json is None and form is None else "POST"
        sent = httpx.Headers({"user-agent": self.limits.user_agent})
        try:
            sent.update(headers)
            async with asyncio.timeout(seconds):
                request = self._client.build_request(
                    method, url, params=params, headers=sent, json=json, data=form
                )
                return await self._follow(request, follow and method == "GET", found_in_content)
        except TimeoutError:
            raise UnreachableError(
                f"The server did not answer within {seconds:g} seconds."
            ) from None
        except _NO_CONNECTION as error:
            raise UnreachableError(_in_words(error)) from None
        except _FAILURES as error:
            raise SourceError(_in_words(error)) from None

    async def is_local(self, url: str) -> bool:
        return await guard.is_local(httpx.URL(url).raw_host.decode(), self._resolver)

    async def _send(self, request: httpx.Request, guarded: bool) -> httpx.Response:
        if guarded and not proxies.applies(self._client, request.url):
            await guard.pin(request, self._resolver)
            return await self._direct.send(request, stream=True)
        # A proxy is given the host's name: a tunnel to an address would fail the certificate check.
        if guarded and await self.is_local(str(request.url)):
            raise guard.PrivateAddressError
        return await self._client.send(request, stream=True)

    async def _follow(self, request: httpx.Request, follow: bool, guarded: bool) -> Reply:
        origin, statuses, cookies = request.url, list[int](), ChainCookies()
        while len(statuses) <= MOST_REDIRECTS:
            url = request.url
            response = await self._send(request, guarded)
            try:
                if not (follow and response.has_redirect_location):
                    return Reply(
                        response.status_code,
                        response.headers,
                        await bodies.read(response, int(self.limits.max_body_mb * 1e6)),
                        url=str(url),
                        moved=bool(statuses) and all(each in _PERMANENT for each in statuses),
                        next_page=response.links.get("next", {}).get("url"),
                    )
            finally:
                await response.aclose()
            statuses.append(response.status_code)
            request = self._redirected(request, url, url.join(response.headers["location"]))
            cookies.keep(url, response.headers)
            cookies.attach(request)
            # A public site may not send us into the user's network either.
            if not guarded and request.url.host != origin.host:
                guarded = not await self.is_local(str(origin))
        raise SourceError(f"The address redirects more than {MOST_REDIRECTS} times.")

    def _redirected(self, request: httpx.Request, url: httpx.URL, to: httpx.URL) -> httpx.Request:
        """Keys and logins follow a redirect only within their site, or from http to its https."""
        same_site = url.netloc == to.netloc and to.scheme in (url.scheme, "https")
        headers = {
            name: value
            for name, value in request.headers.items()
            if name in _HARMLESS_HEADERS or (same_site and name not in ("host", "cookie"))
        }
        return self._client.build_request("GET", to, headers=headers)


class _UnusableProxy(httpx.AsyncBaseTransport):
    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        raise SourceError(
            "The proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY cannot be used: it should be an "
            "address that starts with http://, https://, socks5:// or socks5h://."
        )


def _client(transport: httpx.AsyncBaseTransport | None) -> httpx.AsyncClient:
    """Without a transport, it uses the proxy that the environment names."""
    return httpx.AsyncClient(
        transport=transport,
        headers={"accept-encoding": bodies.ENCODINGS},
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
        timeout=None,  # one deadline covers the whole exchange instead
        # Few sources share a host, and a connection to a pinned address must serve no other.
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
    )


def _in_words(error: BaseException) -> str:
    """The library's own messages can quote the address."""
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, socket.gaierror):
            return "The host's name could not be resolved."
        if isinstance(cause, ssl.SSLCertVerificationError):
            return f"The site's certificate is not valid ({cause.verify_message})."
        if isinstance(cause, ssl.SSLError):
            return "A secure connection could not be made."
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx.ConnectError):
        proxied = urllib.request.getproxies().keys() & {"http", "https", "all"}
        return f"Could not connect to the server{', or to the proxy' if proxied else ''}."
    if isinstance(error, httpx.ProxyError | socksio.SOCKSError):
        return "The proxy would not pass the request on."
    if isinstance(error, httpx.InvalidURL | httpx.UnsupportedProtocol | ValueError):
        return (
            "The address, a redirect from it, or its key has characters that HTTP does not allow."
        )
    return "The connection broke before the reply was complete."
