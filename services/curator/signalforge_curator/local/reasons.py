"""The local judge's reasons, which name what matched."""

from signalforge_curator.gist import gist
from signalforge_curator.local.grouping import Group
from signalforge_curator.local.novelty import Held
from signalforge_curator.memory import Memory
from signalforge_curator.search import profiles
from signalforge_curator.search.index import Index
from signalforge_shared.domain.items import Item
from signalforge_shared.text import words

_NAMED = 4


def for_opening(item: Item, index: Index) -> str:
    if item.series:
        return "The first reading of this number."
    subject = _rarest(_subjects(gist(item)[0]), index)
    return (
        f"No earlier story is this event ({subject})."
        if subject
        else "No earlier story is like it."
    )


def for_joining(item: Item, held: Held, index: Index) -> str:
    if item.series or any(each.item_id == item.id for each in held.profiles):
        return "A new reading of the same number." if item.series else "An edit of an item in it."
    text = " ".join(gist(item))
    names = {key: name for key, name in profiles.names_in(text).items() if held.has("names", key)}
    numbers = [
        shown for key, shown in profiles.numbers_in(text).items() if held.has("numbers", key)
    ]
    plain = {key: word for key, word in _words_in(text).items() if held.has("words", key)}
    shared = [
        f"{kind} {listed}"
        for kind, listed in (
            ("the names", _rarest(names, index)),
            ("the figures", ", ".join(numbers[:_NAMED])),
            ("the words", _rarest(plain, index) if len(names) < 2 else ""),
        )
        if listed
    ]
    return (
        f"It shares {' and '.join(shared)} with the story." if shared else "It means much the same."
    )


def for_merging(memory: Memory, group: Group) -> str:
    bridge = memory.waiting[memory.index.profiles[group.rows[0]].item_id]
    subject = _rarest(_subjects(gist(bridge)[0]), memory.index)
    return f"Later items show them to be one event ({subject})."


def _subjects(text: str) -> dict[str, str]:
    return profiles.names_in(text) or _words_in(text)


def _words_in(text: str) -> dict[str, str]:
    plain = (word.strip(".,:;!?\"'“”‘’()") for word in text.split())
    return {
        words.stem(w): w for w in plain if w.isalpha() and w.lower() not in words.FUNCTION_WORDS
    }


def _rarest(tokens: dict[str, str], index: Index) -> str:
    chosen: list[str] = []
    for key in sorted(tokens, key=lambda key: -index.rarity("words", key)):
        word = tokens[key]
        # Runs of Chinese characters overlap their neighbours.
        overlaps = not word.isascii() and any(word[:2] in c or word[1:] in c for c in chosen)
        if len(chosen) < _NAMED and not overlaps:
            chosen.append(word[:30])
    return ", ".join(chosen)
