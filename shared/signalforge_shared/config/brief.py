"""The [brief] table, with its sections, and the [alerts] table."""

import datetime
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from signalforge_shared.config.section import Section, TimeOfDay

USUAL_STORIES = 15
# A notify target can ask for these parts of a brief, as it does for a section.
MUST_KNOW, OTHER, READS, TRENDS = STANDING_PARTS = ("must_know", "other", "reads", "trends")

Term = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Weight = Annotated[float, Field(ge=-1, le=1)]


class BriefSection(Section):
    name: Term
    """Its heading."""
    topics: tuple[Term, ...] = ()
    """It takes the stories on these subjects. With no folders either, the subject is its name."""
    folders: tuple[Term, ...] = ()
    """It takes the stories that a source in one of these folders reports."""
    max_stories: int = Field(default=4, ge=1, le=50)
    """Its length. These places are kept for it, out of the brief's `max_stories`."""

    @property
    def subjects(self) -> tuple[str, ...]:
        return self.topics or (() if self.folders else (self.name,))


class BriefSettings(Section):
    max_stories: int = Field(default=USUAL_STORIES, ge=1, le=50)
    """The most stories in a brief, those of its sections included."""
    reads: int = Field(default=3, ge=0, le=30)
    """The most essays, tools and papers to list after the stories."""
    always: tuple[Term, ...] = ()
    """A story whose headlines or opening have one of these terms is told, shopping aside."""
    never: tuple[Term, ...] = ()
    """A story or read that has one of these terms stays out, whatever `always` says."""
    folder_weights: dict[Term, Weight] = {}
    """From -1 to 1, by folder. It counts for each source there that has no `weight` of its own."""
    sections: tuple[BriefSection, ...] = ()
    """A story goes to the first section that takes it."""

    @model_validator(mode="after")
    def _distinct_sections(self) -> Self:
        names = [*STANDING_PARTS, *(section.name.casefold() for section in self.sections)]
        if len(set(names)) < len(names):
            reserved = ", ".join(STANDING_PARTS)
            raise ValueError(f"each section needs a name of its own, and none of {reserved}")
        return self


class AlertSettings(Section):
    quiet_hours: tuple[TimeOfDay, TimeOfDay] | None = None
    """Such as `["22:00", "07:00"]`, in local time. An alert waits until they end."""

    def is_quiet(self, now: datetime.time) -> bool:
        if not self.quiet_hours:
            return False
        start, end = self.quiet_hours
        return start <= now < end if start <= end else now >= start or now < end


def is_within(folder: str | None, outer: str) -> bool:
    """Whether a source's folder is the outer one, or lies below it."""
    return f"{(folder or '').strip('/')}/".casefold().startswith(f"{outer.strip('/')}/".casefold())
