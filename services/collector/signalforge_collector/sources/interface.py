"""What a source is given, and what it gives back.

A source is an async generator of harvests. Each harvest is stored with its cursor in one
transaction before the generator goes on, so a cursor never passes what was not stored.
"""

import datetime
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from pydantic import BaseModel

from signalforge_collector.entries import Entry
from signalforge_collector.failures import DisabledError
from signalforge_collector.web.client import Web
from signalforge_collector.web.pacing import Pacing
from signalforge_collector.web.replies import Reply
from signalforge_shared.config.sources import site_of
from signalforge_shared.untrusted import Untrusted

MOST_PAGES = 50  # in one visit, so that a service that pages in a circle cannot hold us


@dataclass(frozen=True)
class Visit:
    web: Web
    pacing: Pacing
    environment: Mapping[str, str]
    cursor: Mapping[str, Any]
    now: datetime.datetime
    oldest: datetime.datetime | None = None
    """On a first contact, the date before which entries are history."""

    def key(self, variable: str) -> str:
        return self.environment.get(variable, "").strip()

    def required_key(self, variable: str, how_to_get_one: str) -> str:
        if not (key := self.key(variable)):
            raise DisabledError(f"It needs {variable}: {how_to_get_one}.")
        return key

    async def paced(self, url: str, gap_seconds: float, **request: Any) -> Reply:
        await self.pacing.take_turn(site_of(url), gap_seconds)
        return await self.web.request(url, **request)


@dataclass
class Harvest:
    entries: list[Entry] = field(default_factory=list)
    cursor: BaseModel | None = None
    dropped: Counter[str] = field(default_factory=Counter)
    title: Untrusted | None = None
    warning: str | None = None
    """What did not work, although the rest did."""


Harvests: TypeAlias = AsyncIterator[Harvest]


def under(base_url: str, path: str) -> str:
    return base_url.rstrip("/") + path
