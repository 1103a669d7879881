"""The order of an edition's stories, what each would tell, and which are over the floor."""

import datetime
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from signalforge_curator.learned.network import log_odds
from signalforge_curator.selecting import appeal
from signalforge_curator.selecting.appeal import Appeal
from signalforge_curator.selecting.audience import Audience
from signalforge_curator.selecting.grading import Graded
from signalforge_curator.understanding.appraisal import NEWS, Kind
from signalforge_shared.domain.ledger import ChangeType, as_the_reader_meets_it, is_unsettled
from signalforge_shared.domain.materials import HeldBack, RankReason, ScoreParts

# A score is the log odds of being worth a line, with these and the user's own points added.
_FOR_LEADING = 1.5
_FOR_DOUBLED_COVERAGE = 0.4
_FOR_FIRSTHAND = 1.0  # the user chose each source of releases and filings
_FOR_FOLLOWING = 5.0

_FURTHER_DEVELOPMENTS = 3
_SHARE_OF_FLOOR_FOR_A_LINE = 0.55
_SURELY_NEWS = 0.8
_SHARE_TO_HEADLINE = 0.75  # of the best development's consequence
_NO_NEWS: dict[Kind, HeldBack] = {
    Kind.DEAL: "shopping",
    Kind.ROUND_UP: "round_up",
    Kind.GUIDE: "minor",
}
_FLOOR_FOR_NO_NEWS = 0.1  # however short the watchlist is
_FLOOR_IN_A_SECTION = 0.1  # the user set these places aside, so slighter news may fill them
_FLOOR_OF_A_BUSY_WATCHLIST = 0.1
_PLAIN_TYPES = (ChangeType.NEW, ChangeType.UPDATE, ChangeType.RUMOR)


@dataclass
class Ranked:
    story_id: str
    headlined: Graded
    developments: list[Graded]
    """All that it would tell, oldest first."""
    change_type: ChangeType
    parts: ScoreParts
    cut_off: float | None
    """The score that it needed. None if the user asked for it."""
    section: str | None = None
    reasons: list[RankReason] = field(default_factory=list)
    held_back: HeldBack | None = None
    must_know: bool = False
    has_a_place: bool = False
    """One that is not held back either is a spare, which an editor may choose instead."""

    @property
    def score(self) -> float:
        return self.parts.total

    @property
    def independent(self) -> list[str]:
        """The publishers that report any of its developments in their own words."""
        return list(
            {name: 1 for each in self.developments for name in each.development.independent}
        )


@dataclass(frozen=True, eq=False)
class _Weighed:
    """A development, with what it is worth to this user."""

    graded: Graded
    appeal: Appeal
    parts: ScoreParts

    def cut_off(self, floor: float) -> float:
        """The score at which it would reach a floor. Coverage orders stories, and lifts none."""
        if self.graded.kind in _NO_NEWS:
            floor = max(floor, _FLOOR_FOR_NO_NEWS)
        # On a short watchlist there is room for everything, so a dislike only lowers a story.
        forgiven = min(self.parts.personal, 0) if floor < _FLOOR_OF_A_BUSY_WATCHLIST else 0
        return float(log_odds(floor)) + self.parts.coverage + forgiven

    def clears(self, floor: float) -> bool:
        return self.parts.total >= self.cut_off(floor)

    def floor_for_it(self, floor: float) -> float:
        in_a_section = self.appeal.section and self.graded.kind not in _NO_NEWS
        return min(floor, _FLOOR_IN_A_SECTION) if in_a_section else floor

    @property
    def is_always_wanted(self) -> bool:
        return bool(self.appeal.always) and self.graded.kind != Kind.DEAL


def rank(graded: Sequence[Graded], audience: Audience, floor: float) -> list[Ranked]:
    """A story for each that has an untold development, the best first."""
    by_story = defaultdict(list)
    for one in graded:
        by_story[one.development.story_id].append(one)
    stories = [_story(story_id, own, audience, floor) for story_id, own in by_story.items()]
    return sorted(stories, key=lambda s: (-round(s.score, 3), s.headlined.headline.title.raw))


def _story(story_id: str, untold: Sequence[Graded], audience: Audience, floor: float) -> Ranked:
    if untold[0].headline.series:  # each reading supersedes the one before
        untold = [max(untold, key=lambda each: each.entry.id)]
    weighed = [_weigh(each, audience) for each in untold]
    weighed.sort(key=lambda each: (-each.parts.total, each.graded.headline.title.raw))
    missed = story_id in audience.missed
    allowed = [each for each in weighed if missed or not each.appeal.never]
    fit = [each for each in allowed if each.is_always_wanted] or [
        each for each in allowed if each.clears(each.floor_for_it(floor))
    ]
    shown = fit or (allowed or weighed)[:1]
    best = shown[0]
    headlined = max((e.graded for e in shown if _may_headline(e.graded, best.graded)), key=_began)
    told = _with_further(headlined, allowed if fit else [], floor)
    held_back = None if fit or missed else _NO_NEWS.get(best.graded.kind, "minor")
    return Ranked(
        story_id,
        headlined,
        told,
        _type(headlined, told, told_before=story_id in audience.told),
        best.parts,
        cut_off=None if missed or best.is_always_wanted else best.cut_off(best.floor_for_it(floor)),
        section=best.appeal.section,
        reasons=list(_reasons(headlined, best, audience)),
        held_back=audience.kept_away(story_id) or (held_back if allowed else "never"),
    )


def _weigh(graded: Graded, audience: Audience) -> _Weighed:
    development = graded.development
    is_news = graded.kind in NEWS
    own = appeal.of([graded.headline, *development.reports], audience, is_wanted_kind=is_news)
    is_followed = development.story_id in audience.followed
    parts = ScoreParts(
        consequence=float(log_odds(graded.consequence)) + _FOR_LEADING * graded.major,
        coverage=_FOR_DOUBLED_COVERAGE * math.log2(1 + len(development.independent)),
        firsthand=_FOR_FIRSTHAND * graded.headline.firsthand,
        interests=own.interests,
        source=own.source,
        taste=own.taste,
        followed=_FOR_FOLLOWING if is_followed else own.followed,
    )
    return _Weighed(graded, own, parts)


def _reasons(headlined: Graded, best: _Weighed, audience: Audience) -> Iterator[RankReason]:
    story_id = headlined.development.story_id
    yield RankReason(code="coverage", count=len(headlined.development.independent))
    yield from best.appeal.reasons
    if best.is_always_wanted:
        yield RankReason(code="always", subject=best.appeal.always)
    if story_id in audience.followed:
        yield RankReason(code="followed")
    if headlined.headline.firsthand:
        yield RankReason(code="primary_source", subject=headlined.headline.publisher)
    if story_id in audience.missed:
        yield RankReason(code="missed")
    elif headlined.development.carried:
        yield RankReason(code="carried_over")


def _with_further(headlined: Graded, best_first: Sequence[_Weighed], floor: float) -> list[Graded]:
    """The developments to tell, oldest first.

    A line under a story costs the reader less than a story does, so a plain report may be slighter.
    """
    told = [headlined]
    for each in best_first:
        is_plain_news = each.graded.kind == Kind.REPORT and not any(map(each.graded.retells, told))
        least = floor * _SHARE_OF_FLOOR_FOR_A_LINE if is_plain_news else max(floor, _SURELY_NEWS)
        has_room = len(told) <= _FURTHER_DEVELOPMENTS
        # A liking would bring in every retelling that matching has failed to join.
        unliked = each.parts.total - max(each.parts.personal - each.parts.followed, 0)
        if each.graded is not headlined and has_room and unliked >= each.cut_off(least):
            told.append(each.graded)
    return sorted(told, key=_began)


def _type(headlined: Graded, told: Sequence[Graded], *, told_before: bool) -> ChangeType:
    """A further step of a mere rumour must not reach a new reader as fact."""
    if not told_before and is_unsettled(each.entry.change_type for each in told):
        return ChangeType.RUMOR
    return as_the_reader_meets_it(headlined.entry.change_type, told_before=told_before)


def _began(graded: Graded) -> tuple[datetime.datetime, int]:
    return graded.development.reports[0].published, graded.entry.id


def _may_headline(graded: Graded, best: Graded) -> bool:
    """The latest development is the headline, but a later detail does not displace the news."""
    if graded.entry.change_type not in _PLAIN_TYPES:
        return True
    return graded.consequence + graded.major >= _SHARE_TO_HEADLINE * (best.consequence + best.major)
