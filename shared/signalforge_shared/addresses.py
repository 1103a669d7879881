"""Web addresses: which are fit to show, and which lead to the same page."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urljoin, urlsplit

from w3lib.url import canonicalize_url

from signalforge_shared import trackers
from signalforge_shared.untrusted import printable

_LONGEST = 4000
# A redirector gives itself away by its host or by the end of its path.
_REDIRECTOR = re.compile(
    r"^(?:l|lm|out|away|click|redirect|[\w-]+\.safelinks)\."
    r"|/(?:url|scholar_url|redirect|redir|out|away|l|apiclick)(?:\.php|\.aspx)?/?$"
)
_MOST_WRAPPINGS = 5


def clean(link: str, base: str = "") -> str:
    """An absolute http(s) address without a login, or "" if the link is no such thing."""
    link = printable(link).strip()
    try:
        parts = urlsplit(urljoin(base, link) if link else "")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return ""
    except ValueError:
        return ""
    if re.search(r"[\s<>\"\\]", parts.netloc):
        return ""
    url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    url = re.sub(r"[\s<>\"]", lambda found: quote(found.group()), url)
    return url if len(url) <= _LONGEST else ""


def _in_a_redirector(link: SplitResult) -> list[str]:
    is_one = link.query and _REDIRECTOR.search(link.netloc.lower() + link.path)
    return [value for _, value in parse_qsl(link.query)] if is_one else []


def unwrapped(
    link: str, contents: Callable[[SplitResult], Iterable[str]] = _in_a_redirector
) -> str:
    """The clean address that a link such as google.com/url?url=… leads to, or the link's own.

    `contents` gives the parts of a link that may be its target.
    """
    url = clean(link)
    for _ in range(_MOST_WRAPPINGS):
        if not (target := next(filter(None, map(clean, contents(urlsplit(url)))), "")):
            break
        url = target
    return url


def canonical(url: str) -> str:
    """What two links to one place have in common, whatever their scheme and tracking."""
    if not (url := unwrapped(url)):
        return ""
    try:
        parts = urlsplit(canonicalize_url(url))
    except ValueError:  # no browser would open it, so there is no other way to write it
        return url.partition("//")[2]
    host = re.sub(r"^(?:www|m|old)\.(?=.*\.)|:(?:80|443)$", "", parts.netloc)
    path = trackers.without_session(printable(unquote(parts.path))).rstrip("/").replace("#", "%23")
    query = trackers.without(parts.query, path)
    if host == "youtu.be":
        host, path, query = "youtube.com", "/watch", f"v={path[1:]}"
    elif host == "arxiv.org":
        path = re.sub(r"^/(?:abs|pdf|html)/(.+?)(?:v\d+)?(?:\.pdf)?$", r"/abs/\1", path)
    # What follows ":~:" only tells a browser which words to highlight.
    fragment = trackers.without(urlsplit(url).fragment.partition(":~:")[0], path)
    if fragment.startswith(("/", "!")):  # the route of a single-page site, and so a page of its own
        path, fragment = f"{path}/{fragment.strip('!/').replace('#', '%23')}".rstrip("/"), ""
    return host + path + "?" * bool(query) + query + "#" * bool(fragment) + fragment


def page_of(address: str) -> str:
    """A canonical address without the place in the page that it points to."""
    return address.partition("#")[0]
