"""The order of an edition's stories, what each would tell, and which are fit for the brief."""

import datetime
import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from signalforge_curator.learned.network import log_odds
from signalforge_curator.selecting.grading import Graded
from signalforge_curator.understanding import passages
from signalforge_curator.understanding.appraisal import Kind
from signalforge_shared.config.settings import Interest
from signalforge_shared.domain.ledger import ChangeType, as_the_reader_meets_it, is_unsettled
from signalforge_shared.domain.materials import HeldBack, RankReason
from signalforge_shared.rules.drafts import MOST_MUST_KNOW, MOST_STORIES
from signalforge_shared.text import interests as interest_words

OFFERED = 20  # more than a brief holds, so that a model editor has a choice

# A score is the log odds of being worth a line, with these added.
_FOR_LEADING = 1.5
_FOR_DOUBLED_COVERAGE = 0.4
_FOR_FIRSTHAND = 1.0
_FOR_FOLLOWING = 4.0
_FOR_AN_INTEREST = 1.5  # for each of its points

_FURTHER_DEVELOPMENTS = 3
_SHARE_OF_FLOOR_FOR_A_LINE = 0.55
_SURELY_NEWS = 0.8
_SHARE_TO_HEADLINE = 0.75  # of the best development's consequence
_USUAL_MUST_KNOW = 3
_FLOORS_TO_BE_MUST_KNOW = 1.7
_MAJOR_STORIES = 3
_NO_NEWS: dict[Kind, HeldBack] = {
    Kind.DEAL: "shopping",
    Kind.ROUND_UP: "round_up",
    Kind.GUIDE: "minor",
}
_FLOOR_FOR_NO_NEWS = 0.1  # however short the watchlist is
_PLAIN_TYPES = (ChangeType.NEW, ChangeType.UPDATE, ChangeType.RUMOR)


@dataclass(frozen=True)
class Audience:
    """What the ranking knows of its user."""

    interests: Sequence[Interest] = ()
    muted: Collection[str] = ()
    followed: Collection[str] = ()
    told: Mapping[str, int] = field(default_factory=dict)
    """The last edition whose brief carried each story."""


@dataclass
class Ranked:
    story_id: str
    headlined: Graded
    developments: list[Graded]
    """All that it would tell, oldest first."""
    change_type: ChangeType
    score: float
    taste: float = 0
    """The part of the score that the user's interests gave or took."""
    reasons: list[RankReason] = field(default_factory=list)
    held_back: HeldBack | None = None
    must_know: bool = False

    @property
    def independent(self) -> list[str]:
        """The publishers that report any of its developments in their own words."""
        return list(
            {name: 1 for each in self.developments for name in each.development.independent}
        )


def rank(graded: Sequence[Graded], audience: Audience, floor: float) -> list[Ranked]:
    """A story for each that has an untold development. Those offered to the editor come first."""
    by_story = defaultdict(list)
    for one in graded:
        by_story[one.development.story_id].append(one)
    stories = [_story(story_id, own, audience, floor) for story_id, own in by_story.items()]
    stories.sort(key=lambda each: (-round(each.score, 3), each.headlined.headline.title.raw))
    fit = _with_major_stories([each for each in stories if not each.held_back])
    for each in fit[OFFERED:]:
        each.held_back = "rank"
    for place, each in enumerate(fit[:MOST_MUST_KNOW]):
        each.must_know = not place or _must_be_known(each, place, floor)
    fit.sort(key=lambda each: not each.must_know)
    return fit + [each for each in stories if each.held_back not in (None, "rank")]


def _story(story_id: str, untold: Sequence[Graded], audience: Audience, floor: float) -> Ranked:
    if untold[0].headline.series:  # each reading supersedes the one before
        untold = [max(untold, key=lambda each: each.entry.id)]
    best_first = sorted(untold, key=lambda each: (-_worth(each), each.headline.title.raw))
    best = best_first[0]
    taste, reasons = _taste(story_id, best, audience)
    # A dislike lowers a story, and never takes it under the floor.
    lift = max(taste, 0)
    fit = [each for each in best_first if _clears(each, floor, lift)]
    shown = fit or [best]
    headlined = max((each for each in shown if _may_headline(each, shown[0])), key=_began)
    told = _with_further(headlined, best_first if fit else [], floor, lift)
    reasons.insert(0, RankReason(code="coverage", count=len(headlined.development.independent)))
    if headlined.headline.firsthand:
        reasons.append(RankReason(code="primary_source", subject=headlined.headline.publisher))
    if headlined.development.carried:
        reasons.append(RankReason(code="carried_over"))
    held_back = None if fit else _NO_NEWS.get(best.kind, "minor")
    return Ranked(
        story_id,
        headlined,
        told,
        _type(headlined, told, told_before=story_id in audience.told),
        score=_worth(best) + taste,
        taste=taste,
        reasons=reasons,
        held_back="muted" if story_id in audience.muted else held_back,
    )


def _with_further(
    headlined: Graded, best_first: Sequence[Graded], floor: float, lift: float
) -> list[Graded]:
    """The developments to tell, oldest first.

    A line under a story costs the reader less than a story does, so a plain report may be slighter.
    """
    told = [headlined]
    for each in best_first:
        is_plain_news = each.kind == Kind.REPORT and not any(map(each.retells, told))
        least = floor * _SHARE_OF_FLOOR_FOR_A_LINE if is_plain_news else max(floor, _SURELY_NEWS)
        if (
            each is not headlined
            and len(told) <= _FURTHER_DEVELOPMENTS
            and _clears(each, least, lift)
        ):
            told.append(each)
    return sorted(told, key=_began)


def _type(headlined: Graded, told: Sequence[Graded], *, told_before: bool) -> ChangeType:
    """A further step of a mere rumour must not reach a new reader as fact."""
    if not told_before and is_unsettled(each.entry.change_type for each in told):
        return ChangeType.RUMOR
    return as_the_reader_meets_it(headlined.entry.change_type, told_before=told_before)


def _worth(graded: Graded) -> float:
    coverage = math.log2(1 + len(graded.development.independent))
    return _odds(graded) + _FOR_LEADING * graded.major + _FOR_DOUBLED_COVERAGE * coverage


def _odds(graded: Graded) -> float:
    """The user chose each source of releases and filings, which the graders have not seen."""
    return float(log_odds(graded.consequence)) + _FOR_FIRSTHAND * graded.headline.firsthand


def _clears(graded: Graded, floor: float, taste: float) -> bool:
    least = max(floor, _FLOOR_FOR_NO_NEWS) if graded.kind in _NO_NEWS else floor
    return _odds(graded) + _FOR_LEADING * graded.major + taste >= float(log_odds(least))


def _began(graded: Graded) -> tuple[datetime.datetime, int]:
    return graded.development.reports[0].published, graded.entry.id


def _may_headline(graded: Graded, best: Graded) -> bool:
    """The latest development is the headline, but a later detail does not displace the news."""
    if graded.entry.change_type not in _PLAIN_TYPES:
        return True
    return graded.consequence + graded.major >= _SHARE_TO_HEADLINE * (best.consequence + best.major)


def _taste(story_id: str, best: Graded, audience: Audience) -> tuple[float, list[RankReason]]:
    points, reasons = 0.0, []
    if audience.interests:
        headlines = [passages.headline(item) for item in best.development.reports[:10]]
        text = "\n".join([*headlines, passages.headline_and_lead(best.headline)[1]])
        points, topic = interest_words.points(text, audience.interests)
        points *= _FOR_AN_INTEREST
        reasons += [RankReason(code="interest", subject=topic)] if topic else []
    if story_id in audience.followed:
        points += _FOR_FOLLOWING
        reasons.append(RankReason(code="followed"))
    return points, reasons


def _must_be_known(story: Ranked, place: int, floor: float) -> bool:
    if any(each.grade == 3 for each in story.developments):
        return True
    odds = max(map(_odds, story.developments)) + story.taste
    return place < _USUAL_MUST_KNOW and odds >= float(log_odds(_FLOORS_TO_BE_MUST_KNOW * floor))


def _with_major_stories(fit: list[Ranked]) -> list[Ranked]:
    """Interests are priors: however many stories match them, the day's biggest keep a place."""
    biggest = sorted(fit, key=lambda each: each.taste - each.score)[:_MAJOR_STORIES]
    kept = {e.story_id for e in biggest if e.headlined.grade >= 2 and e.taste >= 0}
    others = [each.story_id for each in fit if each.story_id not in kept]
    kept.update(others[: MOST_STORIES - len(kept)])
    return sorted(fit, key=lambda each: each.story_id not in kept)
