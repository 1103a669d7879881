"""`signalforge feedback`: say what was worth reading."""

from enum import StrEnum

from signalforge.commands import story as stories
from signalforge.commands.options import LineageOption
from signalforge_shared.domain import corrections
from signalforge_shared.store.lineages import DEFAULT


class Verdict(StrEnum):
    USEFUL = "useful"
    NOT_USEFUL = "not-useful"
    MISSED = "missed"


_KINDS: dict[Verdict, corrections.Verdict] = {
    Verdict.USEFUL: "useful",
    Verdict.NOT_USEFUL: "not_useful",
    Verdict.MISSED: "missed",
}


def command(verdict: Verdict, story: stories.Story, lineage: LineageOption = DEFAULT) -> None:
    """Say that a story or a read was useful, was not, or should have been in the brief. The next
    brief follows it."""
    stories.correct(lineage, lambda pen: pen.feedback(_KINDS[verdict], story))
