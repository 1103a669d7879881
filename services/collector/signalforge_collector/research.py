"""Searches the web for the curator, through Tavily or Exa, within a daily budget."""

from collections import Counter
from collections.abc import Mapping, Sequence

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import dates
from signalforge_collector.intake import storage
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources.interface import under
from signalforge_collector.web.client import Web
from signalforge_shared.config.collector import ResearchSettings
from signalforge_shared.database.connections import Database, Pool, transaction
from signalforge_shared.events import SearchRequested

SOURCE_ID = "research"

_RESULTS = 5
_LONGEST_QUERY = 400


class _Result(Lenient):
    url: str
    title: str = ""
    content: str = ""
    highlights: tuple[str, ...] = ()
    published_date: str = ""
    publishedDate: str = ""


class _Results(Lenient):
    results: tuple[object, ...]


async def answer(
    pool: Pool,
    web: Web,
    services: Sequence[ResearchSettings],
    environment: Mapping[str, str],
    event: SearchRequested,
) -> None:
    query = await pool.fetchval(
        "SELECT query FROM searches WHERE id = $1 AND lineage = $2 AND answered_at IS NULL",
        event.search_id,
        event.lineage,
    )
    if query is None:
        return
    entries, problems = None, []
    for service in services:
        try:
            if not (key := environment.get(service.key_variable, "").strip()):
                raise SourceError(f"It needs {service.key_variable}.")
            await _spend(pool, service, event.search_id)
            entries = await search(web, service, key, query)
            break
        except SourceError as error:
            problems.append(f"{service.kind.title()}: {error}")
    async with transaction(pool) as connection:
        plan = await storage.store(connection, event.lineage, SOURCE_ID, entries or [])
        await connection.execute(
            "UPDATE searches SET answered_at = now(), item_ids = $2, error = $3 WHERE id = $1",
            event.search_id,
            plan.item_ids,
            (" ".join(problems) or "No search service is set up.") if entries is None else None,
        )


async def unanswered(database: Database) -> list[SearchRequested]:
    """Only the recent ones: the curator does not wait long."""
    rows = await database.fetch(
        """
        SELECT lineage, id AS search_id FROM searches
        WHERE answered_at IS NULL AND asked_at > now() - interval '1 minute'
        """
    )
    return [SearchRequested(**row) for row in rows]


async def search(web: Web, service: ResearchSettings, key: str, query: str) -> list[Entry]:
    body: dict[str, object] = {"query": query[:_LONGEST_QUERY]}
    if service.kind == "tavily":
        base_url, headers = "https://api.tavily.com", {"authorization": f"Bearer {key}"}
        body |= {"topic": "news", "time_range": "month", "max_results": _RESULTS}
    else:
        base_url, headers = "https://api.exa.ai", {"x-api-key": key}
        body |= {"category": "news", "numResults": _RESULTS, "contents": {"highlights": True}}
    reply = await web.request(
        under(service.base_url or base_url, "/search"), headers=headers, json=body
    )
    if reply.status in (402, 432, 433):
        raise SourceError("The account has no credit left.")
    return [
        Entry(
            url=result.url,
            title=markup.title(result.title),
            text=markup.from_markdown(result.content or "\n".join(result.highlights)),
            published=dates.read(result.published_date or result.publishedDate),
            secondhand=True,  # excerpts, which the publisher's own feed may replace
        )
        for result in each(_Result, reply.read(_Results).results[:_RESULTS], Counter())
    ]


async def _spend(pool: Pool, service: ResearchSettings, search_id: int) -> None:
    """The budget is the account's, so every lineage and replica draws on the same one."""
    async with transaction(pool) as connection:
        await connection.execute("SELECT pg_advisory_xact_lock(hashtext('signalforge.searches'))")
        granted = await connection.fetchval(
            """
            UPDATE searches SET tried = tried || $2::text
            WHERE id = $1 AND $3 > (
                SELECT count(*) FROM searches
                WHERE $2 = ANY(tried) AND asked_at > now() - interval '1 day'
            )
            RETURNING true
            """,
            search_id,
            service.kind,
            service.daily_searches,
        )
    if not granted:
        raise SourceError(f"Its {service.daily_searches} searches a day are spent.")
