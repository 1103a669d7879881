"""What the selection knows of its user."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from signalforge_shared.config.brief import BriefSettings
from signalforge_shared.config.settings import Interest
from signalforge_shared.domain.materials import HeldBack


@dataclass(frozen=True)
class Origin:
    """What the settings say of the source that an item came from."""

    weight: float = 0
    folder: str | None = None


@dataclass(frozen=True)
class Audience:
    interests: Sequence[Interest] = ()
    brief: BriefSettings = field(default_factory=BriefSettings)
    muted: Collection[str] = ()
    not_useful: Collection[str] = ()
    followed: Collection[str] = ()
    missed: Collection[str] = ()
    """These four hold the ids of stories."""
    followed_topics: Sequence[str] = ()
    told: Mapping[str, int] = field(default_factory=dict)
    """The last edition whose brief carried each story."""
    origins: Mapping[str, Origin] = field(default_factory=dict)
    """By item."""
    taste: Mapping[str, float] = field(default_factory=dict)
    """By item: the points that the user's feedback on other items gives it."""
    nearness: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By topic and then by item: from 0 to 1, how surely its meaning is of that topic."""

    @property
    def unwanted(self) -> set[str]:
        return {*self.muted, *self.not_useful}

    def kept_away(self, story_id: str) -> HeldBack | None:
        if story_id in self.muted:
            return "muted"
        return "not_useful" if story_id in self.not_useful else None
