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

_SCORE = re.compile(r"(?:Points|# Comments): \d+|\d+ [Cc]omments?\b")
_COMMENT_COUNT = re.compile(r"omment(?:s: |(?<=\d [Cc]omment))")
# Before a digit it is a sign or a decimal point. Naming the commonest characters halves the time.
_PUNCTUATION = re.compile(r"[^a-z \u4e00-\u9fff\w\s\0](?!\d)")


@dataclass(frozen=True)
class Marked:
    entry: Entry
    address: str
    sole: bool
    """The address is this entry's alone, so another source's entry with it is the same item."""
    marks: tuple[str, ...]
    """The most reliable first."""
    wording: str
    """The key of its words as they were served."""
    wording_mark: str
    """Seen before, it says that the entry has not been edited since."""


def mark(source_id: str, entries: Sequence[Entry]) -> list[Marked]:
    """A trait that differing entries of one reply share identifies none of them."""
    served = [entry.served or entry for entry in entries]
    keys = [wording_key(each.title.raw, each.text.raw) for each in served]
    traits = [_traits(entry, key) for entry, key in zip(entries, keys, strict=True)]
    bearers: defaultdict[tuple[str, str], set[tuple[str, ...]]] = defaultdict(set)
    for own in traits:
        for trait in own.items():
            bearers[trait].add((own["address"], own["wording"]))
    marked = []
    for entry, key, own in zip(entries, keys, traits, strict=True):
        telling = {
            name: value
            for name, value in own.items()
            if value and (name == "id" if entry.exact_id else len(bearers[name, value]) == 1)
        }
        if not re.search("[/?]", telling.get("address", "/")):
            del telling["address"]  # a site's front page
        both = {"address and wording": own["address"] + own["wording"]}
        marks = tuple(ids.derive("m", source_id, *trait) for trait in (telling or both).items())
        wording_mark = ids.derive("m", marks[0], key)
        marked.append(Marked(entry, own["address"], "address" in telling, marks, key, wording_mark))
    return marked


def wording_key(title: str, text: str) -> str:
    """Equal for two wordings that differ only in spacing, case, punctuation or a live score."""
    words = f"{title}\0{text}"
    if "Points: " in words or _COMMENT_COUNT.search(words):  # spares most texts the slow search
        words = _SCORE.sub("", words)
    bare = _PUNCTUATION.sub("", words.casefold()).replace(" ", "")  # which leaves little to split
    return ids.derive("", "".join(bare.split()))


def _traits(entry: Entry, wording: str) -> dict[str, str]:
    address = addresses.canonical(entry.url)
    site = address.partition("/")[0]
    return {
        "id": entry.external_id if entry.exact_id else re.sub("^https?:", "", entry.external_id),
        "address": address,
        "wording": f"{site} {entry.published} {wording}",
    }
