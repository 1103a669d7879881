"""Gives each of the local judge's changes the headline that tells it best.

The ledger credits a change to the first item that had it, which is seldom the clearest.
"""

import dataclasses

from signalforge_curator.closing.dossiers import Dossier
from signalforge_curator.gist import gist
from signalforge_curator.local import beats
from signalforge_curator.memory import Memory
from signalforge_shared.domain.drafts import LOCAL_JUDGE
from signalforge_shared.domain.ledger import ChangeType, LedgerEntry
from signalforge_shared.text import quantities
from signalforge_shared.untrusted import Untrusted

_LARGE_BEAT = 4  # items


def retold(dossier: Dossier, memory: Memory) -> Dossier:
    items = [item for item in dossier.items if item.id in memory.row_of]
    if (
        len(items) < 2
        or items[0].series
        or any(each.judge != LOCAL_JUDGE for each in dossier.changes)
    ):
        return dossier
    earlier = [memory.index.profiles[row] for row in memory.rows_of.get(dossier.story_id, [])]
    own = {item.id for item in items}
    found = beats.find(
        items, [memory.profile(i.id) for i in items], [p for p in earlier if p.item_id not in own]
    )
    changes = []
    for beat in found:
        members = {items[place].id for place in beat.places}
        entries = [each for each in dossier.changes if each.item_id in members]
        teller = items[beat.teller]
        # In a small beat, each entry may be a step of its own: a rumour and then its denial.
        alike = len(members) >= _LARGE_BEAT and len({each.change_type for each in entries}) == 1
        if len(entries) == 1 or alike or (entries and len(members) >= 2 * len(entries)):
            weightiest = max(
                entries, key=lambda each: (each.change_type == dossier.change_type, each.importance)
            )
            changes.append(
                _in_words_of(weightiest, teller.id, teller.version, gist(teller)[0], len(members))
            )
        else:
            changes += entries
    changes += [each for each in dossier.changes if each.item_id not in own]
    return dataclasses.replace(dossier, changes=sorted(changes, key=lambda each: each.id))


def _in_words_of(
    entry: LedgerEntry, item_id: str, version: int, headline: str, members: int
) -> LedgerEntry:
    """Unless few tell it, and its own words hold what is new: a turn, or a figure."""
    turn = entry.change_type not in (ChangeType.NEW, ChangeType.UPDATE, ChangeType.RUMOR)
    figure = entry.change_type != ChangeType.NEW and quantities.find(entry.quote.raw)
    if members < _LARGE_BEAT and (turn or figure):
        return entry
    told = Untrusted(headline)
    return entry.model_copy(
        update={"item_id": item_id, "version": version, "quote": told, "what_is_new": told}
    )
