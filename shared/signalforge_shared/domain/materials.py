"""Materials: all that the editor may know of an edition, frozen when it closes."""

import datetime
from typing import Literal

from pydantic import AwareDatetime

from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType, LedgerEntry
from signalforge_shared.domain.record import Record
from signalforge_shared.domain.trends import Trend
from signalforge_shared.untrusted import Untrusted

HeldBack = Literal[
    "no_material_change", "shopping", "round_up", "minor", "same_event", "muted", "rank"
]
"""Why a story was not offered to the editor. Only editions before schema 10 have `same_event`."""


class Degradation(Record):
    """Something that made a brief weaker than it should be."""

    code: str
    message: str


class Counts(Record):
    items: int = 0
    stories: int = 0
    repeats: int = 0
    """Items held back because they said nothing new."""
    failed: int = 0
    """Items that no judge could decide."""


class RankReason(Record):
    """One cause of a story's rank. Code puts it into words."""

    code: Literal["coverage", "change", "primary_source", "interest", "carried_over", "followed"]
    count: int | None = None
    subject: str | None = None
    """The interest's topic, or the primary source's name."""


class Reported(Record):
    """What a published brief last said of a story."""

    date: datetime.date
    title: Untrusted
    claims: tuple[Untrusted, ...] = ()
    watch: Untrusted = Untrusted()
    """What it told the reader to watch for."""


class StoryMaterials(Record):
    story_id: str
    title: Untrusted
    change_type: ChangeType
    must_know: bool
    """The ranking's proposal."""
    score: float
    reasons: tuple[RankReason, ...] = ()
    publishers: int
    """Independent publishers among the reports of its developments."""
    independent: tuple[str, ...] = ()
    """Their names."""
    item_ids: tuple[str, ...]
    """The attached items, which alone may be cited for it. The first gives its headline."""
    changes: tuple[LedgerEntry, ...]
    """The developments to tell, oldest first, each under its clearest report."""
    last_reported: Reported | None = None


class Materials(Record):
    lineage: str
    edition_id: int
    date: datetime.date
    sealed_at: AwareDatetime
    stories: tuple[StoryMaterials, ...]
    """The stories that are fit for the brief, in rank order."""
    items: tuple[Item, ...]
    """One version of each attached item."""
    facts: tuple[Fact, ...]
    trends: tuple[Trend, ...] = ()
    counts: Counts = Counts()
    curators: tuple[str, ...] = ()
    """The judges that decided the edition's items."""
    degraded: tuple[Degradation, ...] = ()
    invented: bool = False
    policies: dict[str, str] = {}
    """The versions of the policies and interests under which they were decided."""
