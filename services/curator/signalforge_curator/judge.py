"""What a judge is shown, and what it may answer."""

import datetime
from typing import TYPE_CHECKING, Protocol

from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import Candidate, ChangeType, LedgerEntry
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

if TYPE_CHECKING:
    from signalforge_curator.tools import Tools


class StoryState(Record):
    """What is known of a story."""

    story_id: str
    title: Untrusted
    key_names: tuple[Untrusted, ...] = ()
    items: int
    publishers: tuple[str, ...]
    first_seen: datetime.datetime
    last_seen: datetime.datetime
    changes: tuple[LedgerEntry, ...]
    """Its material entries, oldest first."""


class PageItem(Record):
    item: Item
    candidates: tuple[Candidate, ...]
    """The stories that it may belong to, the likeliest first. An edited item's own comes first."""


class Page(Record):
    """Items to be decided together. Similar ones are next to each other."""

    lineage: str
    edition_id: int
    now: datetime.datetime
    """By the lineage's clock."""
    items: tuple[PageItem, ...]
    stories: dict[str, StoryState]
    """Every candidate, by its id."""


class Finding(Record):
    """What an item changed in its story. It becomes the item's ledger entry."""

    change_type: ChangeType
    what_is_new: Untrusted = Untrusted()
    """The quote stands in if this is empty."""
    quote: Untrusted = Untrusted()
    """Words of the item that show the change. Its headline stands in if this is empty."""
    compared_with: str | None = None
    """The item whose entry it was weighed against. By default, the latest material one."""
    importance: float = 0.5
    confidence: float = 0.5


class Decision(Record):
    item_id: str
    story: str | None
    """A story's id; the item's own id, to open a story; the id of an item that is decided already
    or in the same call, to join that item's story; or None for noise."""
    reason: Untrusted
    finding: Finding | None = None
    """By default NEW when it opens a story, and otherwise NO_MATERIAL_CHANGE."""
    title: Untrusted = Untrusted()
    """A title for the story. A new story takes the item's headline if this is empty."""
    key_names: tuple[Untrusted, ...] = ()
    """The story's key names in English. Candidate search reads them with the item."""


class Merge(Record):
    """Two stories are one event. The older survives."""

    story_ids: tuple[str, str]
    reason: Untrusted


class Refusal(Record):
    item_id: str
    problem: str
    """What to fix."""


class Receipt(Record):
    recorded: dict[str, str | None]
    """The story of each item that is now decided; None for noise."""
    refusals: tuple[Refusal, ...] = ()


class RefusedError(Exception):
    """A tool was called wrongly. The message tells the judge what to fix."""


class JudgeUnavailableError(Exception):
    """The judge cannot go on. The message goes into the brief, and the next judge takes over."""

    def __init__(self, message: str, code: str = "curator_fallback") -> None:
        super().__init__(message)
        self.code = code


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    async def decide(self, page: Page, tools: "Tools") -> None:
        """Record decisions through the tools. Items left undecided go to the next judge."""
