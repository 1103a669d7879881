"""Who published an entry."""

from functools import lru_cache
from urllib.parse import urlsplit

import tldextract

from signalforge_collector.entries import Entry
from signalforge_shared import addresses
from signalforge_shared.untrusted import printable

# The list of suffixes that ships with the library: nothing is fetched.
_extract = tldextract.TLDExtract(
    suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True
)
_REDIRECTORS = frozenset(
    {"news.google.com", "feedproxy.google.com", "feeds.feedburner.com", "t.co", "bit.ly"}
    | {"apple.news", "www.bing.com", "today.line.me", "flip.it", "rss.app"}
)
_AGGREGATORS = frozenset(
    {"reddit.com", "redd.it", "ycombinator.com", "lobste.rs", "slashdot.org", "techmeme.com"}
    | {"msn.com", "yahoo.com", "flipboard.com", "ground.news", "newsbreak.com", "smartnews.com"}
)


def of(entry: Entry, fallback: str) -> tuple[str, bool]:
    """The publisher, and whether it is only an aggregator."""
    outlet = printable(entry.outlet).strip()[:100]
    if named_site := addresses.clean(outlet):
        outlet = domain_of(named_site)
    if not entry.url:
        return outlet or fallback, False
    if is_redirector(entry.url) and outlet:
        return outlet, outlet in _AGGREGATORS
    domain = domain_of(entry.url)
    return domain, is_redirector(entry.url) or domain in _AGGREGATORS


def is_redirector(url: str) -> bool:
    return urlsplit(url).hostname in _REDIRECTORS


def domain_of(url: str) -> str:
    return _registered(urlsplit(url).hostname or "")


@lru_cache(maxsize=4096)
def _registered(host: str) -> str:
    found = _extract(host)
    if found.ipv4 or ":" in host:
        return host
    return found.top_domain_under_public_suffix or ".".join(host.rstrip(".").split(".")[-2:])
