"""The order of an edition's stories, and which of them are fit for the brief."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from signalforge_curator import standing
from signalforge_curator.closing.dossiers import Dossier
from signalforge_curator.gist import gist
from signalforge_curator.local import cues
from signalforge_curator.local.cues import Cue
from signalforge_shared.config.settings import Interest
from signalforge_shared.domain.ledger import SLIGHT, ChangeType
from signalforge_shared.domain.materials import HeldBack, RankReason
from signalforge_shared.rules.drafts import FEWEST_MUST_KNOW, MOST_MUST_KNOW, MOST_STORIES
from signalforge_shared.text import interests as interest_words

OFFERED = 20  # more than a brief holds, so that a model editor has a choice

# A point is what doubling the number of publishers earns.
_FOR_CHANGE = {
    ChangeType.REVERSAL: 0.6,
    ChangeType.RESOLUTION: 0.5,
    ChangeType.ESCALATION: 0.4,
    ChangeType.CONFIRMATION: 0.4,
    ChangeType.NEW: 0.2,
    ChangeType.UPDATE: 0.0,
    ChangeType.RUMOR: -0.1,
}
_FOR_IMPORTANCE = 2.5
_SUBSTANTIAL = 0.2  # how far an importance must be above slight for all coverage to count
_FOR_PRIMARY_SOURCE = 0.4
_FOR_FOLLOWING = 2.0
_AGAINST_COMMENT = 0.6
_AGAINST_REPEATED_EVENT = 1.0
_ANGLES_ON_AN_EVENT = 1
_MAJOR_STORIES = 3
_MAJOR_PUBLISHERS = 3


@dataclass
class Ranked:
    dossier: Dossier
    score: float = 0
    interest: float = 0
    """The part of the score that the user's interests gave or took."""
    reasons: list[RankReason] = field(default_factory=list)
    held_back: HeldBack | None = None
    angle_of: str | None = None
    must_know: bool = False


@dataclass(frozen=True)
class Preferences:
    interests: Sequence[Interest] = ()
    muted: Collection[str] = ()
    followed: Collection[str] = ()


def rank(
    dossiers: Sequence[Dossier],
    preferences: Preferences,
    columns: Collection[tuple[str, str]],
    same_event: Callable[[Dossier, Dossier], bool],
) -> list[Ranked]:
    """Those that are offered to the editor come first. `columns` holds `column_of` keys."""
    scored = [_scored(dossier, preferences, columns) for dossier in dossiers]
    scored.sort(key=lambda each: (-each.score, each.dossier.face.published, each.dossier.title))
    fit = [each for each in scored if not each.held_back]
    _mark_angles(fit[: OFFERED * 3], same_event)
    fit = _with_major_stories(sorted((e for e in fit if not e.held_back), key=lambda e: -e.score))
    for each in fit[OFFERED:]:
        each.held_back = "rank"

    events = [each for each in fit[:MOST_STORIES] if not each.angle_of]
    for place, each in enumerate(events[:MOST_MUST_KNOW]):
        widely_reported = len(each.dossier.independent) >= _MAJOR_PUBLISHERS
        each.must_know = place < FEWEST_MUST_KNOW or (
            widely_reported and events[place - 1].must_know
        )
    fit.sort(key=lambda each: not each.must_know)
    return fit + [each for each in scored if each.held_back not in (None, "rank")]


def column_of(publisher: str, title: str) -> tuple[str, str]:
    """What the instalments of a recurring column share: a name before a colon, or all but digits."""
    name = re.split(r"[:|：｜]| [-–—] ", title)[0]
    shape = re.sub(r"\d+|\b\w+day\b", "", name if len(name.split()) > 1 else title)
    return publisher, " ".join(shape.lower().split())


def _scored(
    dossier: Dossier, preferences: Preferences, columns: Collection[tuple[str, str]]
) -> Ranked:
    ranked = Ranked(dossier, held_back=_held_back(dossier, preferences, columns))
    publishers = len(dossier.independent)
    importance = max((change.importance for change in dossier.changes), default=0.5)
    counted = max(publishers, 0.5)
    if dossier.last_reported and publishers > 1:
        # After a slight change, most of a story's coverage is still of what was already told.
        counted = 1 + (publishers - 1) * min(max((importance - SLIGHT) / _SUBSTANTIAL, 0.1), 1)
    ranked.score = math.log2(1 + counted) + 0.1 * math.log2(len(dossier.items))
    if dossier.change_type == ChangeType.NO_MATERIAL_CHANGE:
        return ranked
    ranked.score += _FOR_CHANGE[dossier.change_type] + _FOR_IMPORTANCE * (importance - 0.5)
    ranked.score += 0.1 * bool(gist(dossier.face)[1]) + 0.1 * bool(dossier.face.discussions)
    ranked.score -= _AGAINST_COMMENT * bool(cues.found(Cue.COMMENT, dossier.face.title.raw))
    ranked.reasons.append(RankReason(code="coverage", count=publishers))

    headlines = "\n".join(gist(item)[0] for item in dossier.items[:10])
    if primary := next((i for i in dossier.items if standing.is_primary(i, headlines)), None):
        ranked.score += _FOR_PRIMARY_SOURCE
        ranked.reasons.append(RankReason(code="primary_source", subject=primary.publisher))
    if preferences.interests:
        text = f"{headlines}\n{gist(dossier.face)[1]}"
        ranked.interest, topic = interest_words.points(text, preferences.interests)
        if topic:
            ranked.reasons.append(RankReason(code="interest", subject=topic))
    if dossier.story_id in preferences.followed:
        ranked.interest += _FOR_FOLLOWING
        ranked.reasons.append(RankReason(code="followed"))
    if dossier.carried:
        ranked.score -= 0.5
        ranked.reasons.append(RankReason(code="carried_over"))
    ranked.score += ranked.interest
    return ranked


def _held_back(
    dossier: Dossier, preferences: Preferences, columns: Collection[tuple[str, str]]
) -> HeldBack | None:
    if dossier.story_id in preferences.muted:
        return "muted"
    if dossier.change_type == ChangeType.NO_MATERIAL_CHANGE:
        return "no_material_change"
    kinds = [kind for item in dossier.items if (kind := standing.filler_kind(item))]
    if len(kinds) * 2 >= len(dossier.items):
        return kinds[0]
    face = dossier.face
    if kind := standing.filler_kind(face):
        return kind
    if len(dossier.independent) <= 1 and not face.firsthand and not dossier.last_reported:
        return "round_up" if column_of(face.publisher, face.title.raw) in columns else None
    return None


def _mark_angles(leading: Sequence[Ranked], same_event: Callable[[Dossier, Dossier], bool]) -> None:
    events: dict[str, list[Ranked]] = {}
    for each in leading:
        told = next((e for e in events.values() if same_event(e[0].dossier, each.dossier)), None)
        if told is None:
            events[each.dossier.story_id] = [each]
            continue
        each.angle_of = told[0].dossier.story_id
        each.score -= _AGAINST_REPEATED_EVENT
        if len(told) > _ANGLES_ON_AN_EVENT:
            each.held_back = "same_event"
        told.append(each)


def _with_major_stories(fit: list[Ranked]) -> list[Ranked]:
    """Interests are priors: however many stories match them, the day's biggest keep a place."""
    biggest = sorted(fit, key=lambda each: each.interest - each.score)[:_MAJOR_STORIES]
    major = [
        e for e in biggest if len(e.dossier.independent) >= _MAJOR_PUBLISHERS and e.interest >= 0
    ]
    kept = {id(each) for each in major}
    kept |= {id(each) for each in [e for e in fit if id(e) not in kept][: MOST_STORIES - len(kept)]}
    return sorted(fit, key=lambda each: id(each) not in kept)
