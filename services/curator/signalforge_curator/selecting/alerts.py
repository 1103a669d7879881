"""Which reports of a followed topic are worth an alert: real news, and only once."""

import datetime
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from signalforge_curator.matching.known import Known
from signalforge_curator.understanding import appraisal, passages
from signalforge_shared.domain.items import Item
from signalforge_shared.text import interests

_STALE = datetime.timedelta(days=2)  # a new source brings its old entries along
_LIKELY_AN_EVENT = 0.5
_NOT_TRIFLING = 0.04  # of being worth a line to just anyone; this user asked for the topic
_SAME_NEWS = 0.6


@dataclass(frozen=True)
class Happening:
    """A development that began in the open edition."""

    item_ids: list[str]
    story_id: str | None


@dataclass(frozen=True)
class Alert:
    topic: str
    report: Item
    item_ids: list[str]


def due(
    named: Sequence[tuple[str, Item]],
    happenings: Sequence[Happening],
    known: Known,
    raised: Collection[str],
    unwanted: Collection[str] = (),
    never: Sequence[str] = (),
) -> Iterator[Alert]:
    """`named` has each item whose headline names a topic, and `raised` the items of past alerts."""
    happening_of = {item_id: each for each in happenings for item_id in each.item_ids}
    raised = set(raised)
    for topic, item in named:
        happening = happening_of.get(item.id)
        if not happening or happening.story_id in unwanted or not _is_news(item, known):
            continue
        is_barred = interests.first_term("\n".join(passages.headline_and_lead(item)), never)
        if (
            not is_barred
            and raised.isdisjoint(happening.item_ids)
            and not _retells(item, raised, known)
        ):
            raised.update(happening.item_ids)
            yield Alert(topic, item, happening.item_ids)


def _is_news(item: Item, known: Known) -> bool:
    if item.seen_at - item.published > _STALE or item.routine:
        return False
    appraised = known.profile(item.id).appraisal
    is_event = appraisal.chance(appraised, "event") >= _LIKELY_AN_EVENT
    return item.firsthand or (is_event and appraisal.chance(appraised, "notable") >= _NOT_TRIFLING)


def _retells(item: Item, raised: Collection[str], known: Known) -> bool:
    """A match made early in the day may part two reports that the close will join."""
    rows = [known.row_of[item_id] for item_id in raised if item_id in known.row_of]
    if not rows or item.firsthand:
        return False
    return bool(known.index.likeness_between([known.row_of[item.id]], rows).max() >= _SAME_NEWS)
