"""Decides, with no I/O, what a reply's entries add to the items that are known."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from signalforge_collector import markup, publishers
from signalforge_collector.entries import Entry, Wording
from signalforge_collector.intake import likeness
from signalforge_collector.intake.marks import Marked, wording_key
from signalforge_collector.intake.stored import Stored
from signalforge_shared import addresses, ids
from signalforge_shared.domain.items import Item
from signalforge_shared.text import credits
from signalforge_shared.untrusted import Untrusted, printable

_CLOCK_SKEW = datetime.timedelta(days=1)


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
    outdated: list[str] = field(default_factory=list)
    """The items whose full text an edit has put out of date."""

    _by_page: defaultdict[str, list[Stored]] = field(default_factory=lambda: defaultdict(list))
    _taken: set[str] = field(default_factory=set)
    """The addresses that are one item's alone."""
    _met: set[str] = field(default_factory=set)

    def take(self, entries: Iterable[Marked]) -> None:
        for each in self.stored.values():
            self._index(each)
        for marked in entries:
            seen = [self.sighted[mark] for mark in marked.marks if mark in self.sighted]
            known = self.stored.get(seen[0] or "") if seen else self._at_address(marked)
            if known:
                self._revise(known, marked)
            elif seen:
                self.dropped["duplicate"] += 1
            elif self.oldest and (marked.entry.published or self.now) < self.oldest:
                self.dropped["too_old"] += 1
            else:
                known = self._add(marked)
            if known:
                self.item_ids.append(known.item.id)
                self._met.add(known.item.id)
            for mark in (*marked.marks, marked.wording_mark):
                if mark not in self.sighted:
                    self.sighted[mark] = self.sightings[mark] = known.item.id if known else None

    def _index(self, stored: Stored) -> None:
        if stored.sole or stored.to_reread:
            self._by_page[addresses.page_of(stored.place)].append(stored)
        if stored.sole:
            self._taken.add(stored.address)

    def _at_address(self, marked: Marked) -> Stored | None:
        alike = [
            each
            for each in self._by_page[addresses.page_of(marked.address)]
            if likeness.same_article(each, marked, self.source_id)
        ]
        return min(alike, key=lambda each: each.place != marked.address, default=None)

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
            sole=marked.sole and marked.address not in self._taken,
            secondhand=entry.secondhand,
            wordings={_stored_wording(marked)},
        )
        self._index(self.new[item.id])
        self.versions.append((item, entry))
        return self.new[item.id]

    def _revise(self, known: Stored, marked: Marked) -> None:
        entry = marked.entry
        # The publisher's own words replace those of whoever shared the link.
        taken_over = known.secondhand and not entry.secondhand
        ours = taken_over or known.source_id == self.source_id
        edited = taken_over or (ours and self._is_edited(known, marked))
        self._amend(known, marked, ours=ours, taken_over=taken_over)

        if not edited or (wording := _stored_wording(marked)) in known.wordings:
            self.dropped["duplicate"] += 1
            return
        known.wordings.add(wording)
        edit = {"title": entry.title, "text": entry.text, "seen_at": self.now}
        if known.item.body and not (taken_over or entry.secondhand):
            # The article may have been corrected too, and what it took back must not be quoted.
            edit["body"] = Untrusted()
            self.outdated.append(known.item.id)
        known.item = known.item.model_copy(update=edit | {"version": known.item.version + 1})
        self.versions.append((known.item, entry))

    def _is_edited(self, known: Stored, marked: Marked) -> bool:
        return not (
            self.sighted.get(marked.wording_mark) == known.item.id
            or marked.wording in known.wordings
            or (known.to_reread and likeness.read_otherwise(known, marked))
        )

    def _amend(self, known: Stored, marked: Marked, *, ours: bool, taken_over: bool) -> None:
        """Bring up to date all that is not wording."""
        entry, changes = marked.entry, dict[str, object]()
        if taken_over:
            known.source_id, known.secondhand = self.source_id, False
            changes["url"] = entry.url
        moved = (
            marked.sole and marked.address != known.address and marked.address not in self._taken
        )
        # If two entries of a reply are one item, it keeps to the first one's address.
        if ours and moved and known.item.id not in self._met:
            known.address, changes["url"] = marked.address, entry.url
            self._taken.add(marked.address)
        if not set(entry.discussions) <= set(known.item.discussions):
            changes["discussions"] = (*dict.fromkeys(known.item.discussions + entry.discussions),)
        if changes or (ours and known.to_reread):
            known.item = known.item.model_copy(update=changes)
            known.to_reread &= not ours
            self.amended[known.item.id] = known


def _stored_wording(marked: Marked) -> str:
    entry = marked.entry
    return wording_key(entry.title.raw, entry.text.raw) if entry.served else marked.wording


def usable(entries: Iterable[Entry], dropped: Counter[str]) -> list[Entry]:
    """The entries that can be told apart and say something, with their links made safe."""
    kept = []
    for entry in entries:
        url, external_id = addresses.unwrapped(entry.url), printable(entry.external_id).strip()
        if not (url or external_id):
            dropped["no_id_or_link"] += 1
        elif not (entry.title or entry.text):
            dropped["empty"] += 1
        else:
            threads = dict.fromkeys(filter(None, map(addresses.clean, entry.discussions)))
            title = entry.title or markup.opening_words(entry.text)
            words = credits.without_own(entry.text.raw, publishers.domain_of(url))
            text = entry.text if words == entry.text.raw else Untrusted(words)
            tidied: dict[str, object] = {
                "url": url,
                "external_id": external_id,
                "title": title,
                "text": text,
                "lang": printable(entry.lang or "")[:35] or None,
                "discussions": tuple(threads),
            }
            if (url, text) != (entry.url, entry.text) and not entry.served:
                tidied["served"] = Wording(url=entry.url, title=title, text=entry.text)
            kept.append(entry.model_copy(update=tidied))
    return kept
