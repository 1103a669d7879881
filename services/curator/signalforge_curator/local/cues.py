"""The wording by which a headline shows what kind of news it is, in English and Chinese."""

import re
import tomllib
from enum import StrEnum
from functools import cache
from importlib.resources import files

from signalforge_curator.gist import gist
from signalforge_shared.domain.items import Item


class Cue(StrEnum):
    HEDGE = "hedge"
    PROSPECT = "prospect"
    CONFIRMATION = "confirmation"
    OFFICIAL = "official"
    DENIAL = "denial"
    REVERSAL = "reversal"
    RESOLUTION = "resolution"
    ESCALATION = "escalation"
    HARM = "harm"
    ATTRIBUTION = "attribution"
    COLOUR = "colour"
    COMMENT = "comment"
    DEAL = "deal"
    ROUND_UP = "round_up"


_NEGATED = re.compile(
    r"(?:\b(?:not|no|never|neither \w+|yet to|without|refuses? to|declines? to|fails? to)|n['’]t) (?:\w+ )?$"
    r"|[未不沒無].{0,2}$",
    re.IGNORECASE,
)
_OPENING = 250  # characters, in which a report says how it knows


def found(cue: Cue, text: str) -> list[str]:
    """The words that show the cue. "Has not confirmed" is no confirmation."""
    return [
        match.group()
        for match in _patterns()[cue].finditer(text)
        if cue is Cue.HEDGE or not _NEGATED.search(text, max(0, match.start() - 30), match.start())
    ]


def is_hedged(item: Item) -> bool:
    """Whether the item passes on what no named source has settled."""
    headline, lead = gist(item)
    opening = lead[:_OPENING]
    if item.firsthand or found(Cue.CONFIRMATION, headline):
        return False
    # The whole title, since "Report:" and "- sources" are what a headline is stripped of.
    if found(Cue.HEDGE, item.title.raw):
        return True
    return bool(found(Cue.HEDGE, opening)) and not found(Cue.CONFIRMATION, opening)


@cache
def _patterns() -> dict[Cue, re.Pattern[str]]:
    listed = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
    patterns = {}
    for cue in Cue:
        english, chinese = ("|".join(listed[cue][key].strip().split("\n")) for key in ("en", "zh"))
        patterns[cue] = re.compile(rf"(?<![a-z])(?:{english})(?![a-z])|{chinese}", re.IGNORECASE)
    return patterns
