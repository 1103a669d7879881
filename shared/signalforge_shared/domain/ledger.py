"""The ledger: what changed in a story, and what shows it."""

from collections.abc import Iterable
from enum import StrEnum

from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

SLIGHT = 0.35
"""The importance of a change that barely moves its story."""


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


_PRECEDENCE = (
    ChangeType.REVERSAL,
    ChangeType.RESOLUTION,
    ChangeType.CONFIRMATION,
    ChangeType.ESCALATION,
    ChangeType.UPDATE,
    ChangeType.RUMOR,
)
_SETTLING = (ChangeType.NEW, ChangeType.CONFIRMATION, ChangeType.REVERSAL, ChangeType.RESOLUTION)


def is_unsettled(changes: Iterable[ChangeType]) -> bool:
    """Whether a story with these entries is still no more than a rumour."""
    seen = set(changes)
    return ChangeType.RUMOR in seen and seen.isdisjoint(_SETTLING)


def story_type(changes: Iterable[ChangeType], *, first_edition: bool) -> ChangeType:
    """A story's type in an edition, from its entries in that edition."""
    seen = set(changes)
    if first_edition:
        return ChangeType.RUMOR if is_unsettled(seen) else ChangeType.NEW
    if ChangeType.NEW in seen:  # a newer story was merged into it
        seen.add(ChangeType.UPDATE)
    return next((each for each in _PRECEDENCE if each in seen), ChangeType.NO_MATERIAL_CHANGE)
