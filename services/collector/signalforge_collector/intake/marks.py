"""How an entry is recognised when its source lists it again.

No one field can be trusted: ids change between fetches, headlines are edited, addresses are
corrected, and some feeds give every entry the same link. So an entry has up to three marks, and
any one that was seen before identifies it.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from signalforge_collector.entries import Entry
from signalforge_shared import addresses, ids


@dataclass(frozen=True)
class Marked:
    entry: Entry
    address: str
    sole: bool
    """The address is this entry's alone, so another source's entry with it is the same item."""
    marks: tuple[str, ...]
    """The most reliable first."""


def mark(source_id: str, entries: Sequence[Entry]) -> list[Marked]:
    """A trait that differing entries of one reply share identifies none of them."""
    traits = [_traits(entry) for entry in entries]
    bearers: defaultdict[tuple[str, str], set[tuple[str, ...]]] = defaultdict(set)
    for own in traits:
        for trait in own.items():
            bearers[trait].add((own["address"], own["wording"]))
    marked = []
    for entry, own in zip(entries, traits, strict=True):
        telling = {
            name: value
            for name, value in own.items()
            if value and (name == "id" if entry.exact_id else len(bearers[name, value]) == 1)
        }
        if not re.search("[/?]", telling.get("address", "/")):
            del telling["address"]  # a site's front page
        both = {"address and wording": own["address"] + own["wording"]}
        marks = (ids.derive("m", source_id, *trait) for trait in (telling or both).items())
        marked.append(Marked(entry, own["address"], "address" in telling, tuple(marks)))
    return marked


def wording_key(title: str, text: str) -> str:
    """Equal for two wordings that differ only in spacing, case, punctuation or a live score."""
    words = re.sub(r"(?:Points|# Comments): \d+|\d+ [Cc]omments?\b", "", f"{title}\0{text}")
    return ids.derive("", re.sub(r"[^\w\0]+(?!\d)|\s+", "", words.casefold()))


def _traits(entry: Entry) -> dict[str, str]:
    address = addresses.canonical(entry.url)
    site = address.partition("/")[0]
    return {
        "id": entry.external_id if entry.exact_id else re.sub("^https?:", "", entry.external_id),
        "address": address,
        "wording": f"{site} {entry.published} {wording_key(entry.title.raw, entry.text.raw)}",
    }
