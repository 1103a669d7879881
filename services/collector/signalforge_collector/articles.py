"""The full text of items whose source gave only a teaser."""

import asyncio
import contextlib
import re
from collections import Counter

from signalforge_collector import annotations, markup, publishers, walls
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError, ThrottledError
from signalforge_collector.feeds import decoding
from signalforge_collector.intake import facts, storage
from signalforge_collector.web.client import Web
from signalforge_collector.web.pacing import Pacing
from signalforge_collector.web.replies import Reply
from signalforge_shared.config.sources import site_of
from signalforge_shared.database.connections import Pool, transaction
from signalforge_shared.domain.items import Item
from signalforge_shared.store import lineages
from signalforge_shared.text import words
from signalforge_shared.untrusted import Untrusted

_SECONDS_A_VISIT = 45  # what is left waits for the source's next visit
_AT_ONCE = 3
_GAP_SECONDS = 0.3
_TEASER_TERMS = 60
_SHORTEST_ARTICLE = 200
_LARGEST_PAGE = 5_000_000
_CUT_SHORT = re.compile(r"(?:…|\.\.\.|[Rr]ead more|[Cc]ontinue reading)\W*$")
_NOT_A_PAGE = re.compile(r"\.(?:pdf|mp[34]|m4a|jpe?g|png|gif|zip)(?:$|\?)|youtu\.?be|redd\.?it")


def is_teaser(entry: Entry, item: Item) -> bool:
    if entry.complete or not item.url or publishers.is_redirector(item.url):
        return False
    brief = len(words.terms(item.text.raw[:3000])) < _TEASER_TERMS
    return (brief or bool(_CUT_SHORT.search(item.text.raw[-40:]))) and not _NOT_A_PAGE.search(
        item.url
    )


def extract(page: Reply, item: Item) -> Untrusted | None:
    """The article's text, or None if the page is a wall, a notice or about something else."""
    import trafilatura  # 40 MB, which a watchlist of whole articles never needs

    content_type = page.headers.get("content-type", "text/html")
    if "html" not in content_type:
        return None
    tree = trafilatura.load_html(decoding.decode(page.body[:_LARGEST_PAGE], content_type))
    if tree is None:
        return None
    annotations.remove(tree)
    text = trafilatura.extract(
        tree, include_comments=False, include_tables=False, favor_precision=True
    )
    text = walls.article_in(text or "", item.title.raw, item.text.raw)
    return markup.plain(text) if len(text) >= max(_SHORTEST_ARTICLE, len(item.text.raw)) else None


async def fetch_wanted(pool: Pool, web: Web, lineage: str, source_id: str) -> Counter[str]:
    """Fetch the articles that a source's items wait for, and count those that cannot be had."""
    rows = await pool.fetch(
        """
        SELECT DISTINCT ON (i.position) i.*
        FROM wanted_articles w JOIN versioned_items i ON i.id = w.item_id
        WHERE w.lineage = $1 AND w.source_id = $2 ORDER BY i.position, i.version DESC
        """,
        lineage,
        source_id,
    )
    waiting = iter([Item.model_validate(dict(row)) for row in rows])
    missed: Counter[str] = Counter()

    async def work() -> None:
        for item in waiting:
            with contextlib.suppress(ThrottledError):
                body = await _body_of(item, web, Pacing(pool, lineage))
                missed["full_text_unavailable"] += not body
                await asyncio.shield(_record(pool, lineage, item, body))

    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_A_VISIT):
            await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
    return +missed


async def _body_of(item: Item, web: Web, pacing: Pacing) -> Untrusted | None:
    try:
        if await web.is_local(item.url):
            return None
        await pacing.take_turn(site_of(item.url), _GAP_SECONDS)
        page = await web.request(item.url, headers={"accept": "text/html"}, found_in_content=True)
        page.require_success()
    except ThrottledError as throttled:
        await pacing.pause(site_of(item.url), throttled.seconds)
        raise
    except SourceError:
        return None
    return await asyncio.to_thread(extract, page, item)


async def _record(pool: Pool, lineage: str, item: Item, body: Untrusted | None) -> None:
    async with transaction(pool) as connection:
        await connection.execute("DELETE FROM wanted_articles WHERE item_id = $1", item.id)
        if body:
            now = await lineages.now(connection, lineage)
            fuller = Item(
                **dict(item) | {"version": item.version + 1, "body": body, "seen_at": now}
            )
            cut = await asyncio.to_thread(facts.of, fuller)
            await storage.add_versions(connection, lineage, [fuller], cut, reworded=False)
