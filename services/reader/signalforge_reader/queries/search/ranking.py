"""The order of what a search found."""

import datetime
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from signalforge_reader.queries.search.index import Match
from signalforge_shared.config.search import SearchSettings
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

_HALF_LIFE_DAYS = 14
_FOR_ALL_TERMS = 2.0
_FOR_EACH_TERM_IN_A_ROW = 0.25  # so a pasted headline outweighs all else, and two words do not


class Result(Record):
    """A story as it stood on the date on which it matches best."""

    story_id: str
    title: Untrusted
    date: datetime.date
    edition: int
    change_type: ChangeType
    publishers: int
    in_brief: bool
    """A brief has carried the story, on this date or another."""
    told_on: datetime.date | None = None
    """The date of that brief."""
    told_as: str | None = None
    """The story's id in that brief. It differs from `story_id` after a merge."""
    missing: list[Untrusted] = []
    """The words of the query that it lacks. There are some only if no story has them all."""
    score: float


def rank(query: str, found: Sequence[Match], weights: SearchSettings) -> Iterator[Result]:
    """Each story once, best first."""
    for score, match in scored(query, found, weights):
        yield result(score, match)


def result(
    score: float, match: Match, last_card: tuple[datetime.date, str] | None = None
) -> Result:
    """`last_card` is the date and the id under which a brief last told the story, if any did."""
    card = (match.date, match.listed_as) if match.in_brief else last_card
    told_on, told_as = card or (None, None)
    fields = match._asdict() | {"in_brief": bool(card)}
    return Result(**fields, told_on=told_on, told_as=told_as, score=score)


def scored(
    query: str, found: Sequence[Match], weights: SearchSettings
) -> list[tuple[float, Match]]:
    """Each story's best score, and the match to show for it: a brief's, if that fits as well."""
    newest = max((match.date for match in found), default=datetime.date.min)
    by_story = defaultdict(list)
    for match in found:
        by_story[match.story_id].append((_score(query, match, newest, weights), match))
    best = [
        (max(score for score, _ in own), max(own, key=_claim_to_be_shown)[1])
        for own in by_story.values()
    ]
    return sorted(best, key=lambda pair: (-pair[0], pair[1].story_id))


def _claim_to_be_shown(pair: tuple[float, Match]) -> tuple[int, bool, bool, int, float]:
    score, match = pair
    return sum(match.found), match.verbatim, match.in_brief, match.in_title, score


def _score(query: str, match: Match, newest: datetime.date, weights: SearchSettings) -> float:
    terms = len(match.found)
    is_the_title = match.title.casefold() == query.strip().casefold()
    score: float = (
        _FOR_ALL_TERMS * sum(match.found) / terms
        + _FOR_EACH_TERM_IN_A_ROW * (terms - 1) * (match.verbatim + is_the_title)
        + weights.title_weight * match.in_title / terms
        + weights.brevity_weight * match.in_title / max(match.title_length, match.in_title, 1)
        + weights.brief_weight * match.in_brief
        + weights.coverage_weight * math.log2(max(match.publishers, 1))
        + weights.recency_weight * 0.5 ** ((newest - match.date).days / _HALF_LIFE_DAYS)
    )
    return round(score, 4)
