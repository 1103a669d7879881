"""The ledger: what changed in a story, and what shows it."""

from collections.abc import Iterable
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


_SETTLING = (ChangeType.NEW, ChangeType.CONFIRMATION, ChangeType.REVERSAL, ChangeType.RESOLUTION)


def is_unsettled(changes: Iterable[ChangeType]) -> bool:
    """Whether a story with these entries is still no more than a rumour."""
    seen = set(changes)
    return ChangeType.RUMOR in seen and seen.isdisjoint(_SETTLING)


def as_the_reader_meets_it(change: ChangeType, *, told_before: bool) -> ChangeType:
    """A story's type in a brief, from that of its headlined development.

    Nothing is an update or a reversal to a reader who never heard of the story, and nothing is new
    to one who has.
    """
    if change in (ChangeType.RUMOR, ChangeType.NO_MATERIAL_CHANGE):
        return change
    if not told_before:
        return ChangeType.NEW
    return ChangeType.UPDATE if change == ChangeType.NEW else change
