"""The events that drive the stages. They carry only ids; the rows hold the rest."""

from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

ServiceName = Literal["collector", "curator", "editor", "validator", "reader", "notifier", "owner"]


class Event(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: ClassVar[str]
    sender: ClassVar[ServiceName]
    """The service whose outbox carries it, even when a command asked for it."""
    receivers: ClassVar[tuple[ServiceName, ...]]

    version: Literal[1] = 1
    lineage: str


class CollectRequested(Event):
    """These sources are due."""

    name = "collect.requested"
    sender = "collector"
    receivers = ("collector",)

    source_ids: tuple[str, ...]


class SearchRequested(Event):
    """The curator wants the web searched."""

    name = "search.requested"
    sender = "curator"
    receivers = ("collector",)

    search_id: int


class ItemCollected(Event):
    """These items are new, or have new wording."""

    name = "item.collected"
    sender = "collector"
    receivers = ("curator",)

    item_ids: tuple[str, ...]


class CloseRequested(Event):
    """It is time to seal this edition, decide what is left of it, and freeze its materials."""

    name = "close.requested"
    sender = "curator"
    receivers = ("curator",)

    edition_id: int


class StoryDecided(Event):
    """Decisions on these stories were committed. An edition's last one names its materials."""

    name = "story.decided"
    sender = "curator"
    receivers = ("editor",)

    edition_id: int
    story_ids: tuple[str, ...] = ()
    materials_id: int | None = None


class BriefDrafted(Event):
    """A draft waits to be checked."""

    name = "brief.drafted"
    sender = "editor"
    receivers = ("validator",)

    draft_id: int


class BriefRejected(Event):
    """A draft broke the rules, and another is wanted."""

    name = "brief.rejected"
    sender = "validator"
    receivers = ("editor",)

    draft_id: int


class BriefPublished(Event):
    """This edition's brief can be read."""

    name = "brief.published"
    sender = "validator"
    receivers = ("notifier",)

    edition_id: int


class EditionFailed(Event):
    """No valid draft could be had. The edition's changes carry forward."""

    name = "edition.failed"
    sender = "validator"
    receivers = ("notifier",)

    edition_id: int


EVENTS: tuple[type[Event], ...] = (
    CollectRequested,
    SearchRequested,
    ItemCollected,
    CloseRequested,
    StoryDecided,
    BriefDrafted,
    BriefRejected,
    BriefPublished,
    EditionFailed,
)
