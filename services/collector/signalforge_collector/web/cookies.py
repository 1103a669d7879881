"""Cookies that last for one chain of redirects.

Some sites set a cookie, redirect to the same address, and answer only if the cookie comes back.
None is kept for longer, so no site can follow the collector from one request to the next.
"""

import httpx


class ChainCookies:
    def __init__(self) -> None:
        self._jar = httpx.Cookies()

    def keep(self, url: httpx.URL, headers: httpx.Headers) -> None:
        """`url` has the site's name, where the request itself may be pinned to an IP address."""
        self._jar.extract_cookies(httpx.Response(200, headers=headers, request=_bare(url)))

    def attach(self, request: httpx.Request) -> None:
        bare = _bare(request.url)
        self._jar.set_cookie_header(bare)
        if "cookie" in bare.headers:
            request.headers["cookie"] = bare.headers["cookie"]


def _bare(url: httpx.URL) -> httpx.Request:
    """The standard jar would take a login in the address for a part of the host's name."""
    return httpx.Request("GET", url.copy_with(userinfo=b""))
