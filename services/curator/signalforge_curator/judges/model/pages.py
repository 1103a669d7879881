"""Pages of waiting items, and how a page is printed for a model."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field

from signalforge_agent import fences
from signalforge_agent.handles import Handles
from signalforge_curator import storage
from signalforge_curator.look_back import LookBack
from signalforge_curator.storage import told as told_developments
from signalforge_curator.understanding import languages, passages
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import Candidate, ChangeType, LedgerEntry
from signalforge_shared.domain.materials import Reported
from signalforge_shared.text import words

_OPENING = 170  # characters; a Chinese one says about three times as much
_STATE = 110
_SHARED_NAMES = 2
_CLAIMS_SHOWN = 2
# After an item's best candidate, those under this score are half of a page's stories, and are seldom
# right.
_WORTH_SHOWING = 0.3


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
    # To take a told story for a new one is the costly mistake, so even a faint one is shown.
    told = await storage.stories.last_told(connection, {c.story_id for own in similar for c in own})
    found = {}
    for item, own in zip(items, similar, strict=True):
        others = (c for c in own[1:] if c.score >= _WORTH_SHOWING or c.story_id in told)
        named = (
            namesakes(foreign, " ".join(passages.headline_and_lead(item)))
            if languages.is_latin(item)
            else []
        )
        listed = {each.story_id: each for each in (*own[:1], *named, *others)}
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
        told = await told_developments.among(
            self.connection, (entry.id for own in changes.values() for entry in own)
        )
        last_told = await storage.stories.last_told(self.connection, story_ids)
        lines = []
        for story_id in story_ids:
            parts = [self.handles.of(story_id), f"({self._size_and_age(story_id)})"]
            parts += _developments(changes[story_id], told, entries)
            if story_id in last_told:
                parts.append(self._last_told(last_told[story_id].reported))
            lines.append(" ".join(parts))
        return lines

    def _size_and_age(self, story_id: str) -> str:
        if not (rows := self.look_back.known.rows_of.get(story_id, [])):
            return "old"
        last = max(self.look_back.known.index.days[row] for row in rows)
        age = f"{round(self.look_back.now.timestamp() / 86_400 - last)}d"
        return f"{len(rows)}, {age}" if len(rows) > 1 else age

    def _last_told(self, reported: Reported) -> str:
        said = dict.fromkeys((reported.title, *reported.claims[:_CLAIMS_SHOWN]))
        return f"| brief of {reported.date:%m-%d}: " + " ".join(
            fences.quoted(each, _STATE) for each in said
        )


def _developments(changes: Sequence[LedgerEntry], told: Container[int], entries: int) -> list[str]:
    """The first and the latest. A story of many needs more of them in view to tell a repeat."""
    entries += min(len(changes) // 4, 9)
    shown = changes if len(changes) <= entries else [changes[0], *changes[1 - entries :]]
    parts = []
    for each in shown:
        parts += ["told"] * (each.id in told)
        if each.change_type not in (ChangeType.NEW, ChangeType.UPDATE):
            parts.append(each.change_type)
        parts.append(fences.quoted(each.what_is_new, _STATE if entries < 20 else None))
    return parts
