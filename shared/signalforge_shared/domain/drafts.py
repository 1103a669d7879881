"""A draft: what an editor wrote, before code has checked and rendered it."""

from typing import Literal

from signalforge_shared.config import models
from signalforge_shared.config.settings import Language
from signalforge_shared.domain.materials import Degradation
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

ClaimKind = Literal["headline", "happened", "changed"]

LOCAL_JUDGE = models.LOCAL_JUDGE


class DraftCitation(Record):
    item_id: str
    version: int
    quote: Untrusted


class DraftClaim(Record):
    kind: ClaimKind
    text: Untrusted
    """One sentence, with each number written as `{{fact id}}`."""
    item_id: str
    version: int
    quote: Untrusted
    also: tuple[DraftCitation, ...] = ()
    """Further passages that the sentence rests on, of the same item or of others."""

    @property
    def citations(self) -> tuple[DraftCitation, ...]:
        first = DraftCitation(item_id=self.item_id, version=self.version, quote=self.quote)
        return (first, *self.also)


class LeadClaim(DraftClaim):
    story_id: str
    """That of its first citation. The others may be of any story that the brief tells."""


class DraftStory(Record):
    story_id: str
    must_know: bool
    headline: DraftClaim
    claims: tuple[DraftClaim, ...] = ()
    analysis: Untrusted = Untrusted()
    """Why it matters. It cites nothing, so it may hold no number."""
    watch: Untrusted = Untrusted()
    """What to watch for, under the same rule."""


class Draft(Record):
    lead: tuple[LeadClaim, ...]
    stories: tuple[DraftStory, ...]


class Submission(Record):
    """A draft with what code, and never the editor itself, says about how it was written."""

    judge: str
    draft: Draft
    language: Language
    stood_in: bool = False
    """The local editor wrote it although a model is configured."""
    degraded: tuple[Degradation, ...] = ()
    policies: dict[str, str] = {}
    """The version of each policy that shaped it."""


class Fault(Record):
    """A broken rule. The message repeats at most a name or number from the draft."""

    field: str
    """A path into the draft, such as `stories[2].claims[0].quote`."""
    code: str
    message: str
