"""Decides, with no I/O, what a reply's entries add to the items that are known."""

import datetime
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from signalforge_collector import markup, publishers
from signalforge_collector.entries import Entry
from signalforge_collector.intake.marks import Marked, wording_key
from signalforge_shared import addresses, ids
from signalforge_shared.domain.items import Item
from signalforge_shared.untrusted import printable

_CLOCK_SKEW = datetime.timedelta(days=1)


@dataclass
class Stored:
    """An item as intake needs it. Planning brings it up to date."""

    item: Item
    """Its latest version."""
    source_id: str
    external_id: str
    address: str
    sole: bool
    secondhand: bool
    wordings: set[str]
    """The keys of all its versions. A headline that changes back is no further edit."""


@dataclass
class Plan:
    lineage: str
    source_id: str
    now: datetime.datetime
    oldest: datetime.datetime | None
    sighted: dict[str, str | None]
    stored: dict[str, Stored]

    new: dict[str, Stored] = field(default_factory=dict)
    amended: dict[str, Stored] = field(default_factory=dict)
    versions: list[tuple[Item, Entry]] = field(default_factory=list)
    sightings: dict[str, str | None] = field(default_factory=dict)
    item_ids: list[str] = field(default_factory=list)
    """The item of every entry that has one, new or not."""
    dropped: Counter[str] = field(default_factory=Counter)

    def take(self, entries: Iterable[Marked]) -> None:
        by_address = {each.address: each for each in self.stored.values() if each.sole}
        for marked in entries:
            seen = [self.sighted[mark] for mark in marked.marks if mark in self.sighted]
            known = self.stored.get(seen[0] or "") if seen else None
            if not seen and marked.sole:
                known = by_address.get(marked.address)
            if known:
                self._revise(known, marked, by_address)
            elif seen:
                self.dropped["duplicate"] += 1
            elif self.oldest and (marked.entry.published or self.now) < self.oldest:
                self.dropped["too_old"] += 1
            else:
                known = self._add(marked)
            if known:
                self.item_ids.append(known.item.id)
            for mark in marked.marks:
                if mark not in self.sighted:
                    self.sighted[mark] = self.sightings[mark] = known.item.id if known else None

    def _add(self, marked: Marked) -> Stored:
        entry = marked.entry
        publisher, aggregator = publishers.of(entry, fallback="unknown")
        claimed = entry.published or self.now
        item = Item(
            id=ids.derive("i", self.lineage, marked.marks[0]),
            url=entry.url,
            publisher=publisher,
            aggregator=aggregator,
            firsthand=entry.firsthand,
            series=entry.series,
            routine=entry.routine,
            title=entry.title,
            text=entry.text,
            lang=entry.lang,
            published=claimed if claimed <= self.now + _CLOCK_SKEW else self.now,
            seen_at=self.now,
            discussions=entry.discussions,
        )
        self.stored[item.id] = self.new[item.id] = Stored(
            item,
            source_id=self.source_id,
            external_id=entry.external_id or entry.url,
            address=marked.address,
            sole=marked.sole,
            secondhand=entry.secondhand,
            wordings={wording_key(entry.title.raw, entry.text.raw)},
        )
        self.versions.append((item, entry))
        return self.new[item.id]

    def _revise(self, known: Stored, marked: Marked, by_address: dict[str, Stored]) -> None:
        entry, changes = marked.entry, dict[str, object]()
        if known.secondhand and not entry.secondhand:
            # The publisher's own words replace those of whoever shared the link.
            known.source_id, known.secondhand = self.source_id, False
            changes["url"] = entry.url
        ours = known.source_id == self.source_id
        if ours and marked.sole and marked.address not in (known.address, *by_address):
            known.address, changes["url"] = marked.address, entry.url
        if not set(entry.discussions) <= set(known.item.discussions):
            changes["discussions"] = (*dict.fromkeys(known.item.discussions + entry.discussions),)
        if changes:
            known.item = known.item.model_copy(update=changes)
            self.amended[known.item.id] = known

        wording = wording_key(entry.title.raw, entry.text.raw)
        if not ours or wording in known.wordings:
            self.dropped["duplicate"] += 1
            return
        known.wordings.add(wording)
        edit = {"title": entry.title, "text": entry.text, "seen_at": self.now}
        known.item = known.item.model_copy(update=edit | {"version": known.item.version + 1})
        self.versions.append((known.item, entry))


def usable(entries: Iterable[Entry], dropped: Counter[str]) -> list[Entry]:
    """The entries that can be told apart and say something, with their links made safe."""
    kept = []
    for entry in entries:
        url, external_id = addresses.clean(entry.url), printable(entry.external_id).strip()
        if not (url or external_id):
            dropped["no_id_or_link"] += 1
        elif not (entry.title or entry.text):
            dropped["empty"] += 1
        else:
            threads = dict.fromkeys(filter(None, map(addresses.clean, entry.discussions)))
            tidied = {
                "url": url,
                "external_id": external_id,
                "title": entry.title or markup.opening_words(entry.text),
                "lang": printable(entry.lang or "")[:35] or None,
                "discussions": tuple(threads),
            }
            kept.append(entry.model_copy(update=tidied))
    return kept
