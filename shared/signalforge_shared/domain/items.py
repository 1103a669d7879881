"""An item: one article, release, paper or reading, at one version of its text."""

from functools import cached_property

from pydantic import AwareDatetime

from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted


class Item(Record):
    id: str
    version: int = 1
    url: str
    """An http(s) address, or empty."""
    publisher: str
    """The article's registered domain or, behind a redirector, the outlet that the entry names."""
    aggregator: bool = False
    """The publisher only passes on what others report, so it confirms nothing."""
    firsthand: bool = False
    """It comes from the subject itself: a release, a filing, a paper or a reading."""
    series: str | None = None
    """Names a tracked number, whose readings continue one story."""
    routine: bool = False
    """The tracked number has moved less than its source's `min_move`."""
    title: Untrusted
    text: Untrusted = Untrusted()
    """What the source gave, as plain text."""
    body: Untrusted = Untrusted()
    """The full article, if it was fetched."""
    lang: str | None = None
    published: AwareDatetime
    """The date that the item claims."""
    seen_at: AwareDatetime
    """When this version arrived, by the lineage's clock."""
    discussions: tuple[str, ...] = ()
    """Addresses of threads about it."""

    @cached_property
    def wording(self) -> Untrusted:
        """All that can be quoted. A fact's offsets count characters in it."""
        return Untrusted(f"{self.title.raw}\n{self.text.raw}\n{self.body.raw}")
