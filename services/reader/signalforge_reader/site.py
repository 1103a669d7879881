"""What every route needs: the database, the settings, and what this instance may show."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Query, Request

from signalforge_reader.queries import newsletters
from signalforge_reader.screen import Screen
from signalforge_shared.config.live import LiveSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Pool
from signalforge_shared.serving import is_loopback
from signalforge_shared.store import lineages


@dataclass(frozen=True)
class Site:
    pool: Pool
    config: LiveSettings
    exposed: bool = False
    """Other machines can reach the port."""
    owner_port: int | None = None
    feed: dict[Hashable, bytes] = field(default_factory=dict)
    """The Atom feed that was last rendered, by what it was made of."""

    @property
    def settings(self) -> Settings:
        return self.config.current()

    @property
    def shows_unpublished(self) -> bool:
        chosen = self.settings.reader.operator_pages
        return not self.is_public if chosen is None else chosen

    @property
    def shows_newsletters(self) -> bool:
        chosen = self.settings.reader.show_newsletters
        return not self.is_public and self.shows_unpublished if chosen is None else chosen

    def owner_url(self, host: str) -> str:
        """Where a page that came from this host finds the owner service. Empty if none runs."""
        owner = self.settings.owner
        if not owner.enabled or not self.owner_port or not re.fullmatch(r"[\w.:-]+", host):
            return ""
        host = f"[{host}]" if ":" in host else host
        return (owner.public_url or f"http://{host}:{self.owner_port}").rstrip("/")

    @property
    def is_public(self) -> bool:
        reader = self.settings.reader
        addresses = (*reader.allowed_origins, *filter(None, [reader.public_url]))
        names = [
            *reader.allowed_hosts,
            *(urlsplit(address).hostname or "" for address in addresses),
        ]
        return self.exposed or not all(map(is_loopback, names))


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(_site)]


async def _lineage(
    site: CurrentSite,
    lineage: Annotated[
        str, Query(pattern=lineages.NAME_PATTERN, description="Which history to read.")
    ] = lineages.DEFAULT,
) -> str:
    if lineage != lineages.DEFAULT and not await lineages.exists(site.pool, lineage):
        raise HTTPException(404, f"There is no lineage named {lineage}.")
    return lineage


async def _screen(site: CurrentSite) -> Screen | None:
    hides_newsletters = not site.shows_newsletters and await newsletters.ever_read(site.pool)
    if hides_newsletters or site.is_public or not site.shows_unpublished:
        return Screen(site.pool, site.settings.language, hides_newsletters)
    return None


async def require_operator(site: CurrentSite) -> None:
    if not site.shows_unpublished:
        raise HTTPException(
            404, "This reader shows only what was published; see reader.operator_pages."
        )


Lineage = Annotated[str, Depends(_lineage)]
Screened = Annotated[Screen | None, Depends(_screen)]
"""Whatever a route shows of the news must pass through this, unless it is None."""
Limit = Annotated[int, Query(ge=1, le=100)]
Position = Annotated[
    int | None, Query(ge=0, le=2**31 - 1, description="The previous page's `next`.")
]
