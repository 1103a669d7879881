"""The reads: essays, tools and papers that are no news of the day, but may suit this reader."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from signalforge_curator.matching.known import Known
from signalforge_curator.selecting import appeal
from signalforge_curator.selecting.audience import Audience
from signalforge_curator.selecting.good_reads import ReadWeights
from signalforge_curator.selecting.ranking import Ranked
from signalforge_curator.understanding import appraisal, passages
from signalforge_curator.understanding.appraisal import Kind
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.materials import Read
from signalforge_shared.text import words
from signalforge_shared.untrusted import Untrusted

_NOTHING_TO_READ = (Kind.DEAL, Kind.ROUND_UP)
_SHARE_OF_INTERESTS = 0.4  # a subject's daily chatter should not drown the rarer good piece
_SHARE_OF_LIKING = 0.25  # among reads, a few likes say less than the learned idea of a good one
_LEAST = 0.5
_LEAST_UNASKED = 2.5  # for a piece that nothing of the user's own speaks for
_FROM_ONE_PUBLISHER = 3
_FEWEST_TERMS = 2  # a read is shown by its title alone, which must say something


@dataclass(frozen=True)
class Arrival:
    item: Item
    story_id: str | None
    missed: bool = False


def choose(
    arrivals: Sequence[Arrival],
    ranked: Sequence[Ranked],
    known: Known,
    audience: Audience,
    weights: ReadWeights | None,
) -> list[Read]:
    """The best first. Without `weights`, only what the user has said can recommend an item."""
    missed = [as_read(each.item) for each in arrivals if each.missed]
    if not audience.brief.reads:
        return missed
    placed = [story for story in ranked if story.has_a_place]
    told = {*audience.told, *(story.story_id for story in placed)}
    listed = {
        i.id for story in placed for each in story.developments for i in each.development.reports
    }
    open_to_us = [
        each
        for each in arrivals
        if each.story_id not in audience.unwanted
        and each.item.id not in listed
        and _may_be_read(each, known, is_told=each.story_id in told)
    ]
    profiles = [known.profile(each.item.id) for each in open_to_us]
    items = [each.item for each in open_to_us]
    lifts = weights.lifts(items, profiles, known.index) if weights else [0] * len(items)
    scored = []
    for arrival, profile, usual in zip(open_to_us, profiles, lifts, strict=True):
        own = appeal.of([arrival.item], audience)
        # The news of a subject has had its chance among the stories.
        share = _SHARE_OF_INTERESTS * (1 - appraisal.chance(profile.appraisal, "event"))
        score = usual + own.total - (1 - share) * (max(own.interests, 0) + own.followed)
        score -= (1 - _SHARE_OF_LIKING) * max(own.taste, 0) if weights else 0
        least = _LEAST if own.total > 0 else _LEAST_UNASKED
        if score >= least and not own.never:
            scored.append((score, arrival))
    scored.sort(key=lambda pair: (-pair[0], pair[1].item.title.raw))
    best = _varied([arrival for _, arrival in scored])[: audience.brief.reads]
    return missed + [as_read(each.item) for each in best]


def as_read(item: Item) -> Read:
    return Read(
        item_id=item.id,
        url=item.url,
        title=Untrusted(passages.headline(item)),
        publisher=item.publisher,
        discussions=item.discussions,
    )


def _may_be_read(arrival: Arrival, known: Known, *, is_told: bool) -> bool:
    """Of a story that a brief tells, an essay or a guide may be a read, but never one more report."""
    item = arrival.item
    if arrival.missed or item.series or not item.url or item.id not in known.row_of:
        return False
    if len(words.terms(passages.headline(item))) < _FEWEST_TERMS:
        return False
    kind = appraisal.kind_of(known.profile(item.id).appraisal)
    return kind not in _NOTHING_TO_READ and not (is_told and kind in appraisal.NEWS)


def _varied(best_first: Sequence[Arrival]) -> list[Arrival]:
    """One for each story, and few from any publisher."""
    chosen: dict[str, Arrival] = {}
    of_publishers: Counter[str] = Counter()
    for each in best_first:
        story = each.story_id or each.item.id
        if story not in chosen and of_publishers[each.item.publisher] < _FROM_ONE_PUBLISHER:
            chosen[story] = each
            of_publishers[each.item.publisher] += 1
    return list(chosen.values())
