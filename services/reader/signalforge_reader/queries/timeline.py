"""Lays a story's ledger, rankings and briefs out as days of developments. It reads no database."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from signalforge_shared.domain.briefs import BriefStory, Claim, Source
from signalforge_shared.domain.ledger import ChangeType, as_the_reader_meets_it
from signalforge_shared.domain.materials import HeldBack
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

_NO_CHANGE = ChangeType.NO_MATERIAL_CHANGE


class Change(Record):
    """A ledger entry."""

    change_type: ChangeType
    what_is_new: Untrusted
    known_before: Untrusted | None
    """The entry that it was compared with."""
    item_id: str
    version: int
    url: str
    publisher: str
    quote: Untrusted
    importance: float
    judge: str


class Development(Record):
    development_id: str
    change_type: ChangeType
    told: bool
    said: Claim
    """The sentence in which a brief told it, or else the ledger's."""
    reports: list[Source]
    """Of any date, since a retelling joins its development whenever it comes."""
    comment: list[Source]
    """The items that are only about it."""


class Day(Record):
    date: datetime.date
    change_type: ChangeType
    items: int
    publishers: int
    """Those that reported it independently, as that date's brief or ranked list counts them."""
    changes: list[Change]
    reported: list[BriefStory]
    """What that date's briefs said of it."""
    developments: list[Development] = []
    """Those that were first told on this date, and those that began on it and were never told."""
    edition: int | None = None
    """The edition that told or ranked it."""
    rank: int | None = None
    held_back: HeldBack | None = None
    """Why that edition did not tell it."""


class Told(NamedTuple):
    date: datetime.date
    edition: int
    card: BriefStory


class Standing(Record):
    """The story's row in the ranked list of a published edition."""

    date: datetime.date
    edition: int
    rank: int
    title: Untrusted
    change_type: ChangeType
    publishers: int
    held_back: HeldBack | None


class Entry(NamedTuple):
    date: datetime.date
    development_id: str
    reports: bool
    source: Source
    change: Change | None
    """None if the reader may see only what was published."""


def days(
    story_id: str,
    entries: Sequence[Entry],
    told: Sequence[Told],
    standings: Sequence[Standing],
    items_by_date: Mapping[datetime.date, int],
) -> list[Day]:
    """All arguments are oldest first, as the result is."""
    developments = _developments(story_id, entries, told)
    dates = {each.date for each in told} | {entry.date for entry in entries if entry.change}
    timeline = []
    for date in sorted(dates):
        own = [entry.change for entry in entries if entry.date == date and entry.change]
        timeline.append(
            Day(
                date=date,
                items=items_by_date.get(date, 0),
                changes=[change for change in own if change.change_type != _NO_CHANGE],
                reported=[each.card for each in told if each.date == date],
                developments=developments[date],
                **_verdict(date, own, told, standings)._asdict(),
            )
        )
    return timeline


class _Verdict(NamedTuple):
    change_type: ChangeType
    publishers: int
    edition: int | None = None
    rank: int | None = None
    held_back: HeldBack | None = None


def _verdict(
    date: datetime.date, own: Sequence[Change], told: Sequence[Told], standings: Sequence[Standing]
) -> _Verdict:
    """The brief has the last word on a date, then the ranked list, and only then the ledger."""
    if carried := [each for each in told if each.date == date]:
        _, edition, card = carried[-1]
        return _Verdict(card.change_type, card.publishers, edition)
    if ranked := [each for each in standings if each.date == date]:
        row = max(ranked, key=lambda each: (each.change_type != _NO_CHANGE, each.edition))
        return _Verdict(
            row.change_type, row.publishers, row.edition, row.rank, row.held_back or "rank"
        )
    types = [change.change_type for change in own if change.change_type != _NO_CHANGE]
    told_before = any(each.date < date for each in told)
    return _Verdict(
        as_the_reader_meets_it(types[-1] if types else _NO_CHANGE, told_before=told_before),
        len({change.publisher for change in own}),
    )


def _developments(
    story_id: str, entries: Sequence[Entry], told: Sequence[Told]
) -> defaultdict[datetime.date, list[Development]]:
    tellings = _first_tellings(entries, told)
    headlining = {said.item_id: development for development, (_, said, _) in tellings.items()}
    listed_under = {
        source.item_id: headlining[card.headline.item_id]
        for _, _, card in reversed(told)
        if card.headline.item_id in headlining
        for source in card.sources
    }
    members = defaultdict(list)
    for entry in entries:
        # The public sees no untold development, so a source of one stays with the card that lists it.
        is_shown = entry.change or entry.development_id in tellings
        own_id = entry.development_id
        members[own_id if is_shown else listed_under.get(entry.source.item_id, own_id)].append(
            entry
        )
    by_date = defaultdict(list)
    for development_id, own in members.items():
        changed = (e for e in reversed(own) if e.change and e.change.change_type != _NO_CHANGE)
        recording = next(changed, own[0])
        if development_id in tellings:
            date, said, change_type = tellings[development_id]
        elif change := recording.change:
            date, said, change_type = recording.date, _claim(story_id, change), change.change_type
        else:
            continue
        reporting = {said.item_id, *(entry.source.item_id for entry in own if entry.reports)}
        sources = _distinct(entry.source for entry in own)
        by_date[date].append(
            Development(
                development_id=development_id,
                change_type=change_type,
                told=development_id in tellings,
                said=said,
                reports=[source for source in sources if source.item_id in reporting],
                comment=[source for source in sources if source.item_id not in reporting],
            )
        )
    return by_date


def _first_tellings(
    entries: Sequence[Entry], told: Sequence[Told]
) -> dict[str, tuple[datetime.date, Claim, ChangeType]]:
    """By development. A card's headline tells one, and each of its "changed" claims another."""
    tellings: dict[str, tuple[datetime.date, Claim, ChangeType]] = {}
    for date, _, card in told:
        # An edit can make an item report a later development than it did when it was cited.
        development_of = {e.source.item_id: e.development_id for e in entries if e.date <= date}
        said = [(card.headline, card.change_type)]
        said += [
            (c, c.change_type or ChangeType.UPDATE) for c in card.claims if c.kind == "changed"
        ]
        for claim, change_type in said:
            if claim.item_id in development_of:
                tellings.setdefault(development_of[claim.item_id], (date, claim, change_type))
    return tellings


def _claim(story_id: str, change: Change) -> Claim:
    return Claim(
        **dict(change), kind="changed", text=change.what_is_new, facts=(), story_id=story_id
    )


def _distinct(sources: Iterable[Source]) -> list[Source]:
    return list({source.item_id: source for source in sources}.values())
