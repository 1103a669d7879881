"""What the owner can ask for. The owner service records these, and another service applies them."""

from typing import Annotated, ClassVar, Literal

from pydantic import (
    AfterValidator,
    Base64Bytes,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    field_validator,
)

from signalforge_shared.config.settings import Interest
from signalforge_shared.domain.corrections import Verdict
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import printable

Applier = Literal["curator", "collector"]
Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=4000),
    AfterValidator(printable),
]


class _ForCurator(Record):
    model_config = ConfigDict(extra="forbid")
    applier: ClassVar[Applier] = "curator"


class _ForCollector(Record):
    """These change the settings file, which all lineages share."""

    model_config = ConfigDict(extra="forbid")
    applier: ClassVar[Applier] = "collector"


class GiveFeedback(_ForCurator):
    action: Verdict
    story: Text
    """A story's id, or an article's id or address."""


class Attend(_ForCurator):
    action: Literal["mute", "follow"]
    story: Text


class FollowTopic(_ForCurator):
    action: Literal["follow_topic"] = "follow_topic"
    topic: Text
    alert: bool = False


class Merge(_ForCurator):
    action: Literal["merge"] = "merge"
    story: Text
    other: Text


class Split(_ForCurator):
    action: Literal["split"] = "split"
    story: Text
    articles: tuple[Text, ...] = Field(min_length=1)


class Undo(_ForCurator):
    action: Literal["undo"] = "undo"
    number: int | None = Field(default=None, ge=1, le=2**62)
    """The default is the latest."""


class BriefNow(_ForCurator):
    action: Literal["brief_now"] = "brief_now"


class AddSource(_ForCollector):
    action: Literal["add_source"] = "add_source"
    url: Text
    name: Text | None = None
    folder: Text | None = None


class RemoveSource(_ForCollector):
    action: Literal["remove_source"] = "remove_source"
    source_id: Text


class ImportSources(_ForCollector):
    action: Literal["import_sources"] = "import_sources"
    opml: Base64Bytes
    """The file's bytes, since it names its own encoding."""


class SetInterests(_ForCollector):
    action: Literal["set_interests"] = "set_interests"
    interests: tuple[Interest, ...] = Field(max_length=200)

    @field_validator("interests")
    @classmethod
    def _only_text(cls, interests: tuple[Interest, ...]) -> tuple[Interest, ...]:
        if any(
            printable(text) != text for each in interests for text in (each.topic, *each.keywords)
        ):
            raise ValueError("a topic or a keyword holds a control character")
        return interests


Command = (
    GiveFeedback
    | Attend
    | FollowTopic
    | Merge
    | Split
    | Undo
    | BriefNow
    | AddSource
    | RemoveSource
    | ImportSources
    | SetInterests
)
COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="action")])
