"""Web addresses: which are fit to show, and which lead to the same page."""

import re
from urllib.parse import quote, unquote, urljoin, urlsplit

from signalforge_shared.untrusted import printable

_LONGEST = 4000
_TRACKING = re.compile(
    r"(?:utm|at|mc|pk|mtm|ns|hsa|_hs)_?\w*(?:source|medium|campaign|term|content|id|name|enc|mi)"
    r"|utm_\w+|(?:fb|g|d|ms|tw|y|tt)clid|ig(?:shid|sh)|mkt_tok|n?cid|ocid|cmp(?:id)?|ref(?:_src)?"
    r"|sm(?:id|typ)|xtor|wt[._]\w+|guccounter|src|mod|oc|si|sh|from|ito|traffic_source|rss",
    re.IGNORECASE,
)
# These name the page itself on some sites, and then have a number or a long token for a value.
_SOMETIMES_TRACKING = re.compile(r"(?:cid|src|mod|from|ref)=.*\d{3}", re.IGNORECASE)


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


def canonical(url: str) -> str:
    """What two links to one page have in common, whatever their scheme and tracking."""
    if not (url := clean(url)):
        return ""
    parts = urlsplit(url)
    host = re.sub(r"^(?:www|m|old)\.(?=.*\.)|:(?:80|443)$", "", parts.netloc.lower())
    path = printable(unquote(parts.path)).rstrip("/")
    kept = sorted(pair for pair in parts.query.split("&") if pair and not _is_tracking(pair))
    if host == "youtu.be":
        host, path, kept = "youtube.com", "/watch", [f"v={path[1:]}"]
    elif host == "arxiv.org":
        path = re.sub(r"^/(?:abs|pdf|html)/(.+?)(?:v\d+)?(?:\.pdf)?$", r"/abs/\1", path)
    # A blog that keeps a day's posts on one page tells them apart by the fragment.
    fragment = "" if "=" in parts.fragment else parts.fragment
    return host + path + "?" * bool(kept) + "&".join(kept) + "#" * bool(fragment) + fragment


def _is_tracking(pair: str) -> bool:
    name = pair.partition("=")[0]
    return bool(_TRACKING.fullmatch(name)) and not _SOMETIMES_TRACKING.match(pair)
