"""Reads one story's new items in order, and finds what each changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from signalforge_curator.gist import gist
from signalforge_curator.judge import Finding
from signalforge_curator.local import beats, changes, cues, novelty, reasons
from signalforge_curator.local.beats import Beat
from signalforge_curator.local.changes import Developments
from signalforge_curator.local.novelty import Held, Novelty
from signalforge_curator.search.index import Index
from signalforge_curator.search.profiles import Profile
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import SLIGHT, ChangeType
from signalforge_shared.untrusted import Untrusted

_REPEAT = ChangeType.NO_MATERIAL_CHANGE
_DETAILS = (ChangeType.UPDATE, ChangeType.RUMOR)
_FOR_A_PUBLISHER = 0.05
ALONE = round(SLIGHT + _FOR_A_PUBLISHER, 3)
"""The importance of what one publisher plainly reports."""
_CROWDED = 6  # items: among so many, one headline's wording is not enough to turn the story
_SHARE_OF_A_BEAT = 0.3


@dataclass(frozen=True)
class Read:
    item: Item
    finding: Finding
    reason: str
    weighed: Novelty | None = None


def read(
    items: Sequence[Item],
    profiles: Sequence[Profile],
    held: Held,
    index: Index,
    model: Developments,
) -> list[Read]:
    """`held` gains the items and their changes."""
    beat_of = {
        place: beat for beat in beats.find(items, profiles, held.profiles) for place in beat.places
    }
    before = {change for change, _ in held.changes}
    found: list[Read] = []
    for place, (item, profile) in enumerate(zip(items, profiles, strict=True)):
        beat = beat_of[place]
        told = {found[at].finding.change_type for at in beat.places if at < place} - {_REPEAT}
        if held.profiles:
            following = zip(items[place + 1 : place + 30], profiles[place + 1 :], strict=False)
            later = [its for other, its in following if other.publisher != item.publisher]
            weighed = novelty.weigh(item, profile, held, index, later)
            finding, why = changes.assess(item, weighed, held, model)
            change, note = _in_its_beat(finding.change_type, weighed, beat, items, told, held)
            quote = Untrusted(weighed.statement if change != _REPEAT else "")
            finding = finding.model_copy(update={"change_type": change, "quote": quote})
            one = Read(
                item, finding, f"{reasons.for_joining(item, held, index)} {note or why}", weighed
            )
        elif held.changes:
            change = ChangeType.UPDATE if item.series and not item.routine else _REPEAT
            one = Read(
                item, Finding(change_type=change), "It continues a story from before the look-back."
            )
        else:
            one = Read(item, changes.opening(item), reasons.for_opening(item, index))
        importance = _importance(one, beat, items[beat.teller], bool(told), before)
        found.append(
            replace(one, finding=one.finding.model_copy(update={"importance": importance}))
        )
        held.add(profile)
        if one.finding.change_type != _REPEAT:
            held.changes.append((one.finding.change_type, one.finding.quote.raw or item.title.raw))
    return found


def _importance(one: Read, beat: Beat, teller: Item, told: bool, before: set[ChangeType]) -> float:
    """Each publisher who takes a development up adds to it, if it is fresh and plainly news."""
    change = one.finding.change_type
    # The beat's weight goes to whatever opens or turns it, and not to the details after.
    happens = bool(one.weighed and one.weighed.features["new_happening"])
    detail = told and not happens and change in _DETAILS
    weight = 1 if detail else beat.publishers * beat.freshness**2
    stale = beat.worn and change in (*_DETAILS, *before)
    if stale or cues.found(cues.Cue.COMMENT, teller.title.raw):
        weight = min(weight, 1) / 2
    if weight <= 1 and one.weighed:
        # Nobody else vouches for it, so its own wording has to.
        weight *= min(max(0.6 + 3 * beats.plainness(one.item), 0), 1)
    return round(min(SLIGHT + _FOR_A_PUBLISHER * weight, 1), 3)


def _in_its_beat(
    change: ChangeType,
    weighed: Novelty,
    beat: Beat,
    items: Sequence[Item],
    told: set[ChangeType],
    held: Held,
) -> tuple[ChangeType, str]:
    """An item's own finding, corrected by the other items that tell the same development."""
    if items[0].series:
        return change, ""
    if beat.worn and change not in _DETAILS and any(change == old for old, _ in held.changes):
        change = ChangeType.UPDATE if weighed.new_figure else _REPEAT
    if change == _REPEAT and not (beat.stands_out and not told and not weighed.features["comment"]):
        return change, "Earlier editions have told this." if beat.worn else ""
    is_detail = change in _DETAILS or change in told
    if told and is_detail and not (weighed.new_figure or weighed.features["new_happening"]):
        return _REPEAT, "An earlier item has told this development."
    if len(items) < _CROWDED or (
        change == ChangeType.CONFIRMATION and len(held.changes) < _CROWDED
    ):
        return (
            (ChangeType.UPDATE, "Many publishers take it up.")
            if change == _REPEAT
            else (change, "")
        )
    headlines = [gist(items[place])[0] for place in beat.places]
    for cue, turn in changes.TURNS if beat.freshness > 0.5 else ():
        saying = [
            h for h in headlines if any(changes.has_happened(h, p) for p in cues.found(cue, h))
        ]
        if len(saying) >= max(2, _SHARE_OF_A_BEAT * len(headlines)) and turn not in told:
            return (
                turn,
                f"{len(saying)} headlines say “{cues.found(cue, saying[0])[0]}” or the like.",
            )
    if change in _DETAILS or (change == ChangeType.ESCALATION and weighed.new_figure):
        return change, ""
    return (
        ChangeType.UPDATE,
        "Many publishers take it up." if beat.stands_out else "It makes a new statement.",
    )
