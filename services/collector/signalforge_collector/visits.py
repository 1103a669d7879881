"""One visit to one source: fetch, store, fill in teasers, and say when to come again."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass

import asyncpg
import structlog

from signalforge_collector import articles, watchlist
from signalforge_collector.entries import Entry
from signalforge_collector.failures import (
    DisabledError,
    SourceError,
    ThrottledError,
    UnreachableError,
)
from signalforge_collector.intake import storage
from signalforge_collector.sources import COLLECTORS
from signalforge_collector.sources.interface import Harvest, Visit
from signalforge_collector.web.client import Web
from signalforge_collector.web.pacing import Pacing
from signalforge_shared import addresses
from signalforge_shared.config.settings import Settings
from signalforge_shared.config.sources import SourceSettings
from signalforge_shared.database.connections import OUTAGES, Connection, Pool, transaction
from signalforge_shared.store import sources
from signalforge_shared.store.lineages import DEFAULT

log = structlog.get_logger()

_FIRST_RETRY = datetime.timedelta(minutes=2)
_LONGEST_RETRY = datetime.timedelta(hours=4)
_DISABLED_RETRY = datetime.timedelta(days=7)
_RACES = (asyncpg.UniqueViolationError, asyncpg.DeadlockDetectedError)
_TRIES_IN_A_RACE = 5


def retry_delay(failures: int) -> datetime.timedelta:
    """It has a ceiling, so a source that was down for a week is back within hours."""
    return min(_FIRST_RETRY * (1 << min(failures, 20)), _LONGEST_RETRY)


@dataclass(frozen=True)
class Visitor:
    pool: Pool
    web: Web
    environment: Mapping[str, str]
    settings: Settings

    async def visit(self, source: SourceSettings, claim: watchlist.Claim) -> None:
        disabled = False
        try:
            warning = await self._collect(source, claim)
        except ThrottledError as error:
            wait = await Pacing(self.pool, DEFAULT).pause(source.site, error.seconds)
            wait, cause = max(wait, datetime.timedelta(seconds=1)), str(error)
        except DisabledError as error:
            wait, cause, disabled = _DISABLED_RETRY, str(error), True
        except UnreachableError as error:
            # Backing off spares a site that is down. With no network, it would only delay the news.
            cut_off = await sources.are_cut_off(self.pool, DEFAULT)
            wait, cause = retry_delay(0 if cut_off else claim.failures), str(error)
        except SourceError as error:
            wait, cause = retry_delay(claim.failures), str(error)
        except OUTAGES:
            raise
        except Exception as error:  # a reply that nobody foresaw must cost only its own source
            log.exception("could not read a source", source=source.label)
            wait = retry_delay(claim.failures)
            cause = (
                f"Its reply could not be read ({type(error).__name__}); see the collector's log."
            )
        else:
            wait = datetime.timedelta(minutes=source.every_minutes)
            await watchlist.end_visit(self.pool, source.id, wait=wait, error=warning)
            return
        log.warning("a source failed", source=source.label, error=cause)
        await watchlist.end_visit(
            self.pool, source.id, wait=wait, error=cause, failed=True, disabled=disabled
        )

    async def _collect(self, source: SourceSettings, claim: watchlist.Claim) -> str | None:
        if claim.paused_for.total_seconds() > 0:
            raise ThrottledError(claim.paused_for.total_seconds())
        now = datetime.datetime.now(datetime.UTC)
        age = datetime.timedelta(days=self.settings.max_age_days)
        oldest = now - age if claim.first and age else None
        visit = Visit(
            self.web, Pacing(self.pool, DEFAULT), self.environment, claim.cursor, now, oldest
        )
        warning, teasers = None, claim.wants_articles
        async for harvest in COLLECTORS[source.kind](source, visit):
            teasers |= await self._store_despite_races(source, harvest, oldest)
            warning = warning or harvest.warning
        if teasers and self._wants_full_text(source):
            missed = await articles.fetch_wanted(self.pool, self.web, DEFAULT, source.id)
            await watchlist.record_harvest(self.pool, source.id, dropped=missed)
        return warning

    def _wants_full_text(self, source: SourceSettings) -> bool:
        own: bool | None = getattr(source, "full_text", None)
        return self.settings.full_text if own is None else own

    async def _store_despite_races(
        self, source: SourceSettings, harvest: Harvest, oldest: datetime.datetime | None
    ) -> bool:
        for _ in range(_TRIES_IN_A_RACE - 1):
            try:
                return await self._store(source, harvest, oldest)
            except _RACES:
                log.info("another source stored the same article first", source=source.label)
        return await self._store(source, harvest, oldest)

    async def _store(
        self, source: SourceSettings, harvest: Harvest, oldest: datetime.datetime | None
    ) -> bool:
        """Return whether any of the new items waits for its full text."""
        async with transaction(self.pool) as connection:
            entries = await _without_known_links(connection, harvest.entries)
            plan = await storage.store(connection, DEFAULT, source.id, entries, oldest=oldest)
            plan.dropped["duplicate"] += len(harvest.entries) - len(entries)
            teasers = [
                item.id
                for item, entry in plan.versions
                if self._wants_full_text(source)
                and item.id in plan.new
                and articles.is_teaser(entry, item)
            ]
            if teasers:
                await connection.execute(
                    "INSERT INTO wanted_articles SELECT DISTINCT unnest($1::text[]), $2, $3",
                    teasers,
                    DEFAULT,
                    source.id,
                )
            await watchlist.record_harvest(
                connection,
                source.id,
                items=len(plan.new),
                dropped=harvest.dropped + plan.dropped,
                cursor=harvest.cursor,
                title=harvest.title.raw if harvest.title and not source.name else None,
            )
        return bool(teasers)


async def _without_known_links(connection: Connection, entries: list[Entry]) -> list[Entry]:
    """A newsletter's story never merges with another item, and is left out if its link is one."""
    links = [
        addresses.canonical(entry.url) if entry.exact_id and entry.secondhand else ""
        for entry in entries
    ]
    if not any(links):
        return entries
    rows = await connection.fetch(
        "SELECT address FROM items WHERE lineage = $1 AND address = ANY($2)",
        DEFAULT,
        list(filter(None, links)),
    )
    known = {row["address"] for row in rows}
    return [entry for entry, link in zip(entries, links, strict=True) if link not in known]
