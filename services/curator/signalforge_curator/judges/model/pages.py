"""Pages of waiting items, and how a page is printed for a model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from signalforge_agent import fences
from signalforge_agent.handles import Handles
from signalforge_curator import storage
from signalforge_curator.look_back import LookBack
from signalforge_curator.understanding import languages, passages
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import Candidate, ChangeType, LedgerEntry
from signalforge_shared.text import words

_OPENING = 220  # characters; a Chinese one says about three times as much
_STATE = 110
_SHARED_NAMES = 2


def in_page_order(look_back: LookBack) -> list[str]:
    """The waiting items, with those that are probably one story next to each other."""
    stories = (
        [row for each in match.developments for row in each.rows] for match in look_back.match()
    )
    profiles = look_back.known.index.profiles
    grouped = [profiles[row].item_id for rows in sorted(map(sorted, stories)) for row in rows]
    return list(dict.fromkeys([*grouped, *look_back.waiting]))


async def candidates(
    connection: Connection, look_back: LookBack, items: Sequence[Item]
) -> dict[str, list[Candidate]]:
    limit = look_back.settings.curator.candidates
    similar = look_back.known.candidates(
        [look_back.known.profile(item.id) for item in items], limit
    )
    foreign = await storage.stories.key_names(connection, look_back.known.rows_of, latin=False)
    found = {}
    for item, own in zip(items, similar, strict=True):
        named = (
            namesakes(foreign, " ".join(passages.headline_and_lead(item)))
            if languages.is_latin(item)
            else []
        )
        listed = {each.story_id: each for each in (*own[:1], *named, *own)}
        bound = look_back.bound.get(item.id)
        found[item.id] = (
            [Candidate(story_id=bound, score=1)] if bound else list(listed.values())[:limit]
        )
    return found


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
    look_back: LookBack
    handles: Handles = field(default_factory=Handles)

    async def page(self, items: Sequence[Item], offered: dict[str, list[Candidate]]) -> str:
        known = dict.fromkeys(each.story_id for item in items for each in offered[item.id])
        lines = []
        for item in items:
            proposed = " ".join(self.handles.of(each.story_id) for each in offered[item.id])
            mark = "=" if item.id in self.look_back.bound else "~"
            lines.append(self.item(item) + (f" {mark} {proposed}" if proposed else ""))
        today = self.look_back.now.astimezone(self.look_back.settings.zone)
        stories = fences.block("stories", await self.stories(known))
        return f"Today is {today:%A %Y-%m-%d}.\n{stories}\n{fences.block('items', lines)}"

    def item(self, item: Item) -> str:
        headline, lead = passages.headline_and_lead(item)
        longest = _OPENING // 3 if words.is_chinese(headline) else _OPENING
        notes = {
            "aggregator": item.aggregator,
            "routine move": item.routine,
            f"dated {item.published:%Y-%m-%d}": (self.look_back.now - item.published).days >= 2,
        }
        parts = [self.handles.of(item.id), fences.name(item.publisher)]
        parts += [f"({note})" for note, holds in notes.items() if holds]
        # The whole title, since "Report:" and "Opinion:" are evidence.
        parts += [fences.quoted(item.title, 400), fences.quoted(lead, longest) if lead else ""]
        return " ".join(filter(None, parts))

    async def stories(self, story_ids: Iterable[str], *, entries: int = 3) -> list[str]:
        story_ids = list(story_ids)
        changes = await storage.ledger.changes_of(self.connection, story_ids)
        return [self._story(story_id, changes[story_id], entries) for story_id in story_ids]

    def _story(self, story_id: str, changes: Sequence[LedgerEntry], entries: int) -> str:
        rows = self.look_back.known.rows_of.get(story_id, [])
        last = max((self.look_back.known.index.days[row] for row in rows), default=0)
        age = round(self.look_back.now.timestamp() / 86_400 - last)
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
        size_and_age = f"{len(rows)}, {age}d" if rows else "old"
        return f"{self.handles.of(story_id)} ({size_and_age}) {' '.join(said)}"
