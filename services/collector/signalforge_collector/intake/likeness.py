"""Whether an entry that no mark identifies is a stored item all the same."""

import re
import unicodedata

from signalforge_collector import markup
from signalforge_collector.intake.marks import Marked
from signalforge_collector.intake.stored import Stored
from signalforge_shared import addresses, trackers


def same_article(known: Stored, marked: Marked, source_id: str) -> bool:
    """For two links to one page."""
    entry, ours = marked.entry, known.source_id == source_id
    if entry.exact_id:
        return False
    if not (known.sole and marked.sole):
        # Others share the link, so only its words can show an item whose marks are out of date.
        return ours and known.place == marked.address and read_otherwise(known, marked)
    # A fragment may be a place in an article (#comments), or one of a page's many posts (#v2.4).
    anchors = [each.partition("#")[2] for each in (known.place, marked.address)]
    if anchors[0] == anchors[1]:
        return True
    same_title = known.item.title.raw.casefold() == entry.title.raw.casefold()
    if ours and not known.secondhand:
        return same_title and not all(anchors)
    path = addresses.page_of(marked.address).partition("?")[0]
    return same_title or not all(anchors) or trackers.names_an_article(path)


def read_otherwise(known: Stored, marked: Marked) -> bool:
    """Whether an item to be reread may differ from the entry only by the rules that read it.

    The earlier rules kept annotations in a text, and took the tags out of plain text.
    """
    served = marked.entry.served or marked.entry
    if not known.to_reread or _letters(known.item.title.raw) != _letters(served.title.raw):
        return False
    before = _letters(known.item.text.raw)
    readings = (served.text, markup.from_unknown(served.text.raw))
    return any(_is_most_of(_letters(now.raw), before) for now in readings)


def _is_most_of(part: str, whole: str) -> bool:
    remaining = iter(whole)
    return 2 * len(part) >= len(whole) and all(letter in remaining for letter in part)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())
