"""A published brief. Its JSON form is public: fields may be added, never changed or removed."""

import datetime
from typing import Literal

from pydantic import AwareDatetime

from signalforge_shared.config.settings import Language
from signalforge_shared.domain.drafts import ClaimKind
from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.materials import Counts, Degradation, Read, Reported
from signalforge_shared.domain.record import Record
from signalforge_shared.domain.trends import Trend
from signalforge_shared.untrusted import Untrusted


class PlacedFact(Record):
    """A number in a claim. `start` and `end` count code points in the claim's text."""

    fact_id: str
    start: int
    end: int
    fact: Fact | None
    """None if the fact is missing, and the text shows a gap."""


class Citation(Record):
    """A passage that a sentence rests on."""

    story_id: str
    item_id: str
    version: int
    url: str
    publisher: str
    quote: Untrusted


class Claim(Record):
    kind: ClaimKind
    text: Untrusted
    facts: tuple[PlacedFact, ...]
    story_id: str
    item_id: str
    version: int
    url: str
    publisher: str
    quote: Untrusted
    change_type: ChangeType | None = None
    """The type of the ledger entry that a "changed" claim tells."""
    also: tuple[Citation, ...] = ()
    """Further passages that it rests on. In the lead they may be of other stories."""

    @property
    def citations(self) -> tuple[Citation, ...]:
        return (Citation.model_validate(self, from_attributes=True), *self.also)


class Source(Record):
    item_id: str
    url: str
    publisher: str
    title: Untrusted
    discussions: tuple[str, ...] = ()


class BriefStory(Record):
    story_id: str
    title: Untrusted
    change_type: ChangeType
    must_know: bool
    headline: Claim
    claims: tuple[Claim, ...]
    """A story with only headlines has one claim, its headline, of kind "headline"."""
    analysis: Untrusted
    """Why it matters or, from the local editor, why it was ranked here."""
    analysis_kind: Literal["analysis", "ranking"] = "ranking"
    why_here: Untrusted = Untrusted()
    """What of the user's or of its history put it here. Empty if its news alone did."""
    watch: Untrusted = Untrusted()
    publishers: int
    """How many report its developments in their own words. `sources` holds only some of them."""
    independent: tuple[str, ...] = ()
    """Their names. Older briefs lack them."""
    sources: tuple[Source, ...]
    last_reported: Reported | None = None
    section: str | None = None
    told_on: datetime.date | None = None
    """Set in a catch-up: the date of the last brief that told it."""


class Brief(Record):
    lineage: str
    date: datetime.date
    edition: int
    """1, 2, … within the date."""
    published_at: AwareDatetime
    language: Language
    lead: tuple[Claim, ...]
    stories: tuple[BriefStory, ...]
    trends: tuple[Trend, ...]
    counts: Counts
    degraded: tuple[Degradation, ...]
    curator: str
    editor: str
    invented: bool = False
    """It is made from invented news, as the demo is."""
    quiet: bool = False
    """Little changed, and not because the sources or the judges failed."""
    summary: str = ""
    """The counts in words, and whether the day was quiet."""
    note: str = ""
    """From the local editor: what a model would add, and how to enable one."""
    policies: dict[str, str] = {}
    sections: tuple[str, ...] = ()
    """The names of the user's sections, in order. A story names its own."""
    reads: tuple[Read, ...] = ()
    since: datetime.date | None = None
    """Set if it is made of the briefs from this date up to `date`, to catch up with."""
