"""The kinds of source, one file each."""

from collections.abc import Callable
from typing import Any

from signalforge_collector.sources import (
    arxiv,
    cisa_kev,
    coingecko,
    feed,
    fred,
    github,
    hackernews,
    miniflux,
    osv,
    reddit,
    sec_edgar,
    semantic_scholar,
    youtube,
)
from signalforge_collector.sources.interface import Harvests, Visit

COLLECTORS: dict[str, Callable[[Any, Visit], Harvests]] = {
    "arxiv": arxiv.collect,
    "cisa_kev": cisa_kev.collect,
    "coingecko": coingecko.collect,
    "feed": feed.collect,
    "fred": fred.collect,
    "github": github.collect,
    "github_advisories": github.collect_advisories,
    "hackernews": hackernews.collect,
    "miniflux": miniflux.collect,
    "osv": osv.collect,
    "reddit": reddit.collect,
    "sec_edgar": sec_edgar.collect,
    "semantic_scholar": semantic_scholar.collect,
    "youtube": youtube.collect,
}
