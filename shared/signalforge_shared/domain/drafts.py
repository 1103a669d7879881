"""A draft: what an editor wrote, before code has checked and rendered it."""

from typing import Literal

from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

ClaimKind = Literal["headline", "happened", "changed"]


class DraftClaim(Record):
    kind: ClaimKind
    text: Untrusted
    """One sentence, with each number written as `{{fact id}}`."""
    item_id: str
    version: int
    quote: Untrusted


class LeadClaim(DraftClaim):
    story_id: str


class DraftStory(Record):
    story_id: str
    must_know: bool
    headline: DraftClaim
    claims: tuple[DraftClaim, ...] = ()
    analysis: Untrusted = Untrusted()
    watch: Untrusted = Untrusted()


class Draft(Record):
    lead: tuple[LeadClaim, ...]
    stories: tuple[DraftStory, ...]
