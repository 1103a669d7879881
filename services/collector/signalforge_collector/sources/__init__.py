"""The kinds of source, one file each."""

from collections.abc import Callable
from typing import Any

from signalforge_collector.sources import (
    arxiv,
    bluesky,
    cisa_kev,
    coingecko,
    feed,
    fred,
    github,
    hackernews,
    imap,
    mastodon,
    miniflux,
    osv,
    page,
    reddit,
    sec_edgar,
    semantic_scholar,
    youtube,
)
from signalforge_collector.sources.interface import Harvests, Visit

COLLECTORS: dict[str, Callable[[Any, Visit], Harvests]] = {
    "arxiv": arxiv.collect,
    "bluesky": bluesky.collect,
    "cisa_kev": cisa_kev.collect,
    "coingecko": coingecko.collect,
    "feed": feed.collect,
    "fred": fred.collect,
    "github": github.collect,
    "github_advisories": github.collect_advisories,
    "hackernews": hackernews.collect,
    "imap": imap.collect,
    "mastodon": mastodon.collect,
    "miniflux": miniflux.collect,
    "osv": osv.collect,
    "page": page.collect,
    "reddit": reddit.collect,
    "sec_edgar": sec_edgar.collect,
    "semantic_scholar": semantic_scholar.collect,
    "youtube": youtube.collect,
}
