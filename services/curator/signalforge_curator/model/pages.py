"""Pages of waiting items, and how a page is printed for a model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from signalforge_agent import fences
from signalforge_agent.handles import Handles
from signalforge_curator import ledger
from signalforge_curator.gist import gist
from signalforge_curator.local import judge as local
from signalforge_curator.memory import Memory
from signalforge_curator.search import profiles
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import Candidate, ChangeType, LedgerEntry
from signalforge_shared.text import words

_OPENING = 220  # characters; a Chinese one says about three times as much
_STATE = 110
_SHARED_NAMES = 2


def in_page_order(memory: Memory) -> list[str]:
    """The waiting items, with those that are probably one event next to each other."""
    groups = sorted(local.group(memory).groups, key=lambda group: min(group.rows))
    grouped = [memory.index.profiles[row].item_id for group in groups for row in sorted(group.rows)]
    return list(dict.fromkeys([*grouped, *memory.waiting]))


async def candidates(
    connection: Connection, memory: Memory, items: Sequence[Item]
) -> dict[str, list[Candidate]]:
    limit = memory.settings.curator.candidates
    similar = memory.candidates([memory.profile(item.id) for item in items], limit)
    foreign = await named_stories(connection, memory, latin=False)
    found = {}
    for item, own in zip(items, similar, strict=True):
        named = namesakes(foreign, " ".join(gist(item))) if profiles.is_latin(item) else []
        listed = {each.story_id: each for each in (*own[:1], *named, *own)}
        bound = memory.bound.get(item.id)
        found[item.id] = (
            [Candidate(story_id=bound, score=1)] if bound else list(listed.values())[:limit]
        )
    return found


async def named_stories(
    connection: Connection, memory: Memory, *, latin: bool
) -> dict[str, list[str]]:
    """The key names of the look-back's stories that began in Latin script, or in another."""
    rows = await connection.fetch(
        r"""
        SELECT id, key_names FROM stories
        WHERE id = ANY($1) AND key_names <> '{}' AND (title !~ '[\u0370-\u1dff\u2e80-\ud7ff]') = $2
        """,
        list(memory.rows_of),
        latin,
    )
    return {row["id"]: row["key_names"] for row in rows}


def namesakes(named: dict[str, list[str]], text: str) -> list[Candidate]:
    """Stories in another script share no words with a text, but their English key names do."""
    terms = words.terms(text) if named else frozenset()
    found = []
    for story_id, names in named.items():
        shared = sum(bool(own := words.terms(name)) and own <= terms for name in names)
        if shared >= _SHARED_NAMES:
            found.append(Candidate(story_id=story_id, score=round(shared / len(names), 3)))
    return sorted(found, key=lambda each: -each.score)[:2]


@dataclass
class Printer:
    connection: Connection
    memory: Memory
    handles: Handles = field(default_factory=Handles)

    async def page(self, items: Sequence[Item], offered: dict[str, list[Candidate]]) -> str:
        known = dict.fromkeys(each.story_id for item in items for each in offered[item.id])
        lines = []
        for item in items:
            proposed = " ".join(self.handles.of(each.story_id) for each in offered[item.id])
            mark = "=" if item.id in self.memory.bound else "~"
            lines.append(self.item(item) + (f" {mark} {proposed}" if proposed else ""))
        today = self.memory.now.astimezone(self.memory.settings.zone)
        stories = fences.block("stories", await self.stories(known))
        return f"Today is {today:%A %Y-%m-%d}.\n{stories}\n{fences.block('items', lines)}"

    def item(self, item: Item) -> str:
        headline, lead = gist(item)
        longest = _OPENING // 3 if words.is_chinese(headline) else _OPENING
        notes = {
            "aggregator": item.aggregator,
            "routine move": item.routine,
            f"dated {item.published:%Y-%m-%d}": (self.memory.now - item.published).days >= 2,
        }
        parts = [self.handles.of(item.id), fences.name(item.publisher)]
        parts += [f"({note})" for note, holds in notes.items() if holds]
        # The whole title, since "Report:" and "Opinion:" are evidence.
        parts += [fences.quoted(item.title, 400), fences.quoted(lead, longest) if lead else ""]
        return " ".join(filter(None, parts))

    async def stories(self, story_ids: Iterable[str], *, entries: int = 3) -> list[str]:
        story_ids = list(story_ids)
        changes = await ledger.changes_of(self.connection, story_ids)
        return [self._story(story_id, changes[story_id], entries) for story_id in story_ids]

    def _story(self, story_id: str, changes: Sequence[LedgerEntry], entries: int) -> str:
        rows = self.memory.rows_of.get(story_id, [])
        last = max((self.memory.index.days[row] for row in rows), default=0)
        age = round(self.memory.now.timestamp() / 86_400 - last)
        # A story of many changes needs more of them in view to tell a repeat.
        entries += min(len(changes) // 4, 9)
        shown = changes if len(changes) <= entries else [changes[0], *changes[1 - entries :]]
        said = (
            (
                ""
                if each.change_type in (ChangeType.NEW, ChangeType.UPDATE)
                else f"{each.change_type} "
            )
            + fences.quoted(each.what_is_new, _STATE if entries < 20 else None)
            for each in shown
        )
        standing = f"{len(rows)}, {age}d" if rows else "old"
        return f"{self.handles.of(story_id)} ({standing}) {' '.join(said)}"
