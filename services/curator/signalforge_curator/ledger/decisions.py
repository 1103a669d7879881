"""What a judge may answer."""

from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted


class Finding(Record):
    """What an item changed in its story. It becomes the item's ledger entry."""

    change_type: ChangeType
    what_is_new: Untrusted = Untrusted()
    """The quote stands in if this is empty."""
    quote: Untrusted = Untrusted()
    """Words of the item that show the change. Its headline stands in if this is empty."""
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
    alongside: str | None = None
    """For an item that changes nothing: another item of the story, whose development it joins.
    Any other finding opens a development."""
    reports: bool = True
    """False if it is only about the development that it joins, as a comment is."""
    key_names: tuple[Untrusted, ...] = ()
    """The story's key names in English, by which an item in another language finds it."""


class Signature(Record):
    """Who decided, and under which instructions."""

    judge: str
    policy_version: str | None = None
    interests_version: str | None = None
