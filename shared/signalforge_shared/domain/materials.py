"""Materials: all that the editor may know of an edition, frozen when it closes."""

import datetime
from typing import Literal

from pydantic import AwareDatetime

from signalforge_shared.config.brief import USUAL_STORIES
from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType, LedgerEntry
from signalforge_shared.domain.record import Record
from signalforge_shared.domain.trends import Trend
from signalforge_shared.untrusted import Untrusted

HeldBack = Literal[
    "no_material_change",
    "shopping",
    "round_up",
    "minor",
    "same_event",
    "muted",
    "not_useful",
    "never",
    "section_full",
    "rank",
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

    code: Literal[
        "coverage",
        "change",
        "primary_source",
        "interest",
        "carried_over",
        "followed",
        "followed_topic",
        "always",
        "missed",
        "source",
        "taste",
    ]
    count: int | None = None
    subject: str | None = None
    """The topic, the term or the publisher that it names."""


class ScoreParts(Record):
    """What a story's score is the sum of. One point multiplies its odds of a place by 2.7."""

    consequence: float = 0
    coverage: float = 0
    firsthand: float = 0
    interests: float = 0
    source: float = 0
    """From the weight of a source that reports it."""
    taste: float = 0
    """From the user's feedback on other stories."""
    followed: float = 0

    @property
    def personal(self) -> float:
        return self.interests + self.source + self.taste + self.followed

    @property
    def total(self) -> float:
        return self.consequence + self.coverage + self.firsthand + self.personal


class Read(Record):
    """An essay, a tool or a paper: no event, but something that may suit this reader."""

    item_id: str
    url: str
    title: Untrusted
    publisher: str
    discussions: tuple[str, ...] = ()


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
    section: str | None = None
    asked_for: bool = False
    """The user's own rules gave it its place, so an editor may not pass it over."""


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
    most_stories: int = USUAL_STORIES
    sections: tuple[str, ...] = ()
    """The names of the user's sections, in order."""
    reads: tuple[Read, ...] = ()
    trends: tuple[Trend, ...] = ()
    counts: Counts = Counts()
    curators: tuple[str, ...] = ()
    """The judges that decided the edition's items."""
    degraded: tuple[Degradation, ...] = ()
    invented: bool = False
    policies: dict[str, str] = {}
    """The versions of the policies and interests under which they were decided."""
