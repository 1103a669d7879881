"""A correction: what the user has said about a story."""

from typing import Literal

from pydantic import AwareDatetime

from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

USER = "user"

Verdict = Literal["useful", "not_useful", "missed"]
Kind = Literal["merge", "split", "retype", "mute", "follow", "follow_topic", "undo", Verdict]


class Correction(Record):
    """It holds all that is needed to undo it."""

    kind: Kind
    at: AwareDatetime
    other_story: str | None = None
    """The story that was merged into this one, or split from it."""
    item_ids: tuple[str, ...] = ()
    """The items that it moved."""
    aliases: tuple[str, ...] = ()
    """The ids that led to the other story before a merge."""
    retypes: dict[int, ChangeType] = {}
    """The types that it gives to ledger entries."""
    undoes: int | None = None


class Standing(Record):
    """A correction, a piece of feedback or a followed topic that has not been undone."""

    number: int
    kind: Kind
    story_id: str | None
    aliases: tuple[str, ...]
    """All the ids that lead to that story. A published card keeps its own after a merge."""
    item_id: str | None
    what: Untrusted
