"""What an item changed in its story: first whether it says anything new, and then of what kind."""

from functools import cache
from importlib.resources import files

from pydantic import BaseModel
from scipy.special import expit

from signalforge_curator import standing
from signalforge_curator.gist import gist
from signalforge_curator.judge import Finding
from signalforge_curator.local import cues, novelty
from signalforge_curator.local.cues import Cue
from signalforge_curator.local.novelty import Held, Novelty
from signalforge_curator.search import profiles
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType, is_unsettled
from signalforge_shared.text import quantities
from signalforge_shared.untrusted import Untrusted

_RECENT_CHANGES = 8
_MERE_HEDGE = 0.25
TURNS = (
    (Cue.REVERSAL, ChangeType.REVERSAL),
    (Cue.ESCALATION, ChangeType.ESCALATION),
    (Cue.RESOLUTION, ChangeType.RESOLUTION),
)


class Logistic(BaseModel):
    with_meaning: dict[str, float]
    words_only: dict[str, float]

    def chance(self, features: dict[str, float]) -> float:
        weights = self.with_meaning if novelty.MEANING in features else self.words_only
        odds = weights["bias"] + sum(weights.get(name, 0) * x for name, x in features.items())
        return float(expit(odds))


class Developments(BaseModel):
    """Whether an item is a development, and not the same news reworded."""

    young: Logistic
    """Few earlier items hold few wordings, so even the next day's repeat has many new words."""
    established: Logistic

    def chance(self, weighed: Novelty) -> float:
        return (self.young if weighed.in_young_story else self.established).chance(weighed.features)


@cache
def shipped() -> Developments:
    return Developments.model_validate_json(
        files(__package__).joinpath("developments.json").read_bytes()
    )


def opening(item: Item) -> Finding:
    return Finding(
        change_type=ChangeType.RUMOR if cues.is_hedged(item) else ChangeType.NEW, confidence=1
    )


def assess(item: Item, weighed: Novelty, held: Held, model: Developments) -> tuple[Finding, str]:
    """The finding for an item that joins a story, and why."""
    chance = model.chance(weighed)
    change, why = _kind(item, weighed, held, chance > 0.5)
    if change == ChangeType.NO_MATERIAL_CHANGE:
        return Finding(change_type=change, confidence=max(0.5, 1 - chance)), why
    finding = Finding(
        change_type=change, quote=Untrusted(weighed.statement), confidence=max(0.5, chance)
    )
    return finding, why


def _kind(item: Item, weighed: Novelty, held: Held, develops: bool) -> tuple[ChangeType, str]:
    if item.series:
        if item.routine:
            return ChangeType.NO_MATERIAL_CHANGE, "The move is routine."
        return ChangeType.UPDATE, "The tracked number has moved."
    if standing.filler_kind(item):
        return ChangeType.NO_MATERIAL_CHANGE, "It is shopping or a round-up."
    if settling := _settling(item, weighed, held, develops):
        return settling
    repeat = (ChangeType.NO_MATERIAL_CHANGE, "It says nothing that the story does not hold.")
    if weighed.is_copy:
        return repeat
    said = weighed.statement
    adds = (
        f"It adds {', '.join(weighed.news[:4])}." if weighed.news else "It makes a new statement."
    )
    if cues.is_hedged(item):
        # Each retelling hedges in its own words, which alone make no new rumour.
        is_new = develops and (weighed.news or weighed.features["headline_unheld"] > _MERE_HEDGE)
        return (ChangeType.RUMOR, f"{adds} No named source settles it.") if is_new else repeat
    # One word can turn a story and leave the rest of a headline the same, so the first turn of
    # each kind needs no other sign of being new.
    plain = not weighed.features["comment"] and not weighed.features["colour"]
    recent = {change for change, _ in held.changes[-_RECENT_CHANGES:]}
    for cue, change in TURNS:
        phrases = novelty.new_cues(cue, said, held)
        first = (
            plain
            and change not in recent
            and not any(cues.found(cue, quote) for _, quote in held.changes)
        )
        if phrases and (develops or first) and has_happened(said, phrases[0]):
            return change, f"{adds} It says “{phrases[0]}”."
    if weighed.new_figure and _harm_has_grown(said, held):
        return ChangeType.ESCALATION, f"{adds} The harm has grown."
    return (ChangeType.UPDATE, adds) if develops else repeat


def _settling(
    item: Item, weighed: Novelty, held: Held, develops: bool
) -> tuple[ChangeType, str] | None:
    """Whether the item confirms or denies what was in doubt. Repeating it does neither."""
    types = [change for change, _ in held.changes]
    in_doubt = is_unsettled(types) or types[-1:] == [ChangeType.RUMOR]
    one_publisher = len(held.slots[profiles.CHANNELS.index("publisher")]) == 1
    if not (in_doubt or (one_publisher and set(types) <= {ChangeType.NEW, ChangeType.UPDATE})):
        return None
    headline, lead = gist(item)
    earlier = " ".join(quote for _, quote in held.changes[-3:])
    denials = cues.found(Cue.DENIAL, headline) if not cues.found(Cue.DENIAL, earlier) else []
    if denials and not weighed.is_copy and (is_unsettled(types) or develops):
        return ChangeType.REVERSAL, f"It contradicts the earlier report: “{denials[0]}”."
    if cues.is_hedged(item) or item.aggregator or denials:
        return None
    telling = f"{headline} {lead[:250]}" if is_unsettled(types) else headline
    confirming = cues.found(Cue.CONFIRMATION, telling)
    if phrases := [each for each in confirming if is_unsettled(types) or not held.has_words(each)]:
        return ChangeType.CONFIRMATION, f"It says “{phrases[0]}”."
    if not is_unsettled(types) or weighed.is_copy or cues.found(Cue.COMMENT, item.title.raw):
        return None
    if standing.is_primary(item, earlier):
        return ChangeType.CONFIRMATION, f"It comes from the subject itself, {item.publisher}."
    phrases = novelty.new_cues(Cue.OFFICIAL, telling, held)
    if phrases and has_happened(telling, phrases[0]):
        return ChangeType.CONFIRMATION, f"It says “{phrases[0]}”, without a hedge."
    return None


def has_happened(sentence: str, phrase: str) -> bool:
    before = sentence[: sentence.find(phrase)]
    return not cues.found(Cue.PROSPECT, before) and not cues.found(Cue.DENIAL, before)


def _harm_has_grown(sentence: str, held: Held) -> bool:
    if not cues.found(Cue.HARM, sentence) or not any(
        cues.found(Cue.HARM, q) for _, q in held.changes
    ):
        return False
    earlier = [quote for _, quote in held.changes if cues.found(Cue.HARM, quote)]
    known = [each.value for quote in earlier for each in quantities.find(quote)]
    return max((each.value for each in quantities.find(sentence)), default=0) > max(
        known, default=0
    )
