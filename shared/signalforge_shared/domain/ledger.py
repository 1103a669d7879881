"""The ledger: what changed in a story, and what shows it."""

from enum import StrEnum

from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted


class ChangeType(StrEnum):
    NEW = "NEW"
    RUMOR = "RUMOR"
    UPDATE = "UPDATE"
    ESCALATION = "ESCALATION"
    RESOLUTION = "RESOLUTION"
    REVERSAL = "REVERSAL"
    CONFIRMATION = "CONFIRMATION"
    NO_MATERIAL_CHANGE = "NO_MATERIAL_CHANGE"


class Candidate(Record):
    """A story that search proposed for an item."""

    story_id: str
    score: float
    """From 0 to 1: how likely the two are to be one event."""


class LedgerEntry(Record):
    id: int
    story_id: str
    edition_id: int
    change_type: ChangeType
    what_is_new: Untrusted
    item_id: str
    version: int
    quote: Untrusted
    """The words in the item that show the change."""
    compared_with: int | None = None
    """The earlier entry that the item was weighed against."""
    importance: float
    confidence: float
    judge: str
