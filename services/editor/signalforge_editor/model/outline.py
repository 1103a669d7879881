"""The materials, printed for a model."""

import datetime
from dataclasses import dataclass, field

from signalforge_agent import fences
from signalforge_agent.handles import Handles
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.materials import StoryMaterials
from signalforge_shared.rules import Evidence
from signalforge_shared.text import statements, words
from signalforge_shared.text.spans import Span

_OPENING = 420  # characters; a Chinese one says about three times as much
_FULL_TEXT = 8000
_SOURCES = {True: 5, False: 2}  # shown of a story, by whether it is must-know
_WEEKDAY_IS_CLEAR = datetime.timedelta(days=6)


@dataclass
class Outline:
    evidence: Evidence
    zone: datetime.tzinfo = datetime.UTC
    handles: Handles = field(default_factory=Handles)

    def whole(self, stories: int, *, tight: bool = False) -> str:
        """A `tight` outline has one source a story, for a model with little room."""
        materials = self.evidence.materials
        blocks = [
            self.story(story, sources=1 if tight else _SOURCES[story.must_know], tight=tight)
            for story in materials.stories[:stories]
        ]
        closed = materials.sealed_at.astimezone(self.zone)
        return "\n".join(
            [f"The brief of {materials.date:%A %Y-%m-%d}, at {closed:%H:%M}.", *blocks]
        )

    def story(self, story: StoryMaterials, *, sources: int, tight: bool = False) -> str:
        notes = [story.change_type, f"{story.publishers} publishers"]
        notes += ["proposed as must-know"] * story.must_know
        notes += ["asked for"] * story.asked_for
        notes += [
            f"interest {fences.quoted(r.subject)}"
            for r in story.reasons
            if r.code == "interest" and r.subject
        ]
        lines = [f"{self.handles.of(story.story_id)}: {', '.join(notes)}"]
        if told := story.last_reported:
            said = " ".join(fences.quoted(each, 200) for each in (told.title, *told.claims[:4]))
            lines.append(f"last told {told.date}: {said}")
            lines += [f"watch: {fences.quoted(told.watch, 200)}"] * bool(told.watch)
        changes = story.changes if len(story.changes) > 1 or told else ()
        lines += [
            f"change {c.change_type} in {self.handles.of(c.item_id)}: {fences.quoted(c.what_is_new, 200)}"
            for c in changes
        ]
        cited = {change.item_id for change in changes}
        items = self.evidence.attached(story.story_id)
        shown = [item for place, item in enumerate(items) if place < sources or item.id in cited]
        lines += [self._source(item) for item in shown]
        if len(shown) < len(items) and not tight:
            lines.append(f"{len(items) - len(shown)} more sources: read_materials")
        return fences.block("story", lines)

    def full_source(self, item: Item) -> str:
        text = fences.quoted(item.wording.raw.strip(), _FULL_TEXT)
        return fences.block("source", [text, self._numbers(item, [(0, _FULL_TEXT)])])

    def facts(self, item: Item) -> str:
        lines = (
            f"{self.handles.of(fact.id)}={fences.quoted(fact.text)} unit {fences.quoted(fact.unit)} "
            f"at {fact.time:%Y-%m-%d} from {fences.name(fact.source)}"
            for fact in self.evidence.facts_of(item)[:100]
        )
        return fences.block("facts", lines)

    def opening(self, item: Item) -> str:
        # Each sentence has its own quotes, because boilerplate may have stood between two of them.
        said = (fences.quoted(sentence.text) for sentence in _opening_sentences(item))
        published = f"{item.published.astimezone(self.zone):%a %H:%M}"
        if self.evidence.materials.sealed_at - item.published > _WEEKDAY_IS_CLEAR:
            published = f"{item.published.astimezone(self.zone):%Y-%m-%d}"
        return " ".join(
            [self.handles.of(item.id), fences.name(item.publisher), f"({published})", *said]
        )

    def _source(self, item: Item) -> str:
        shown = [(sentence.start, sentence.end) for sentence in _opening_sentences(item)]
        return f"{self.opening(item)} {self._numbers(item, shown)}".strip()

    def _numbers(self, item: Item, shown: list[tuple[int, int]]) -> str:
        listed: dict[str, str] = {}
        for fact in self.evidence.facts_of(item):
            if not fact.span or any(start <= fact.span[0] < end for start, end in shown):
                listed.setdefault(fact.text.raw, fact.id)
        return " ".join(
            f"{self.handles.of(fact_id)}={fences.quoted(text)}" for text, fact_id in listed.items()
        )


def _opening_sentences(item: Item) -> list[Span]:
    """Its headline, and its first statements."""
    headline, *said = statements.in_wording(item.wording.raw) or [Span(0, 0, "")]
    room = _OPENING // 3 if words.is_chinese(headline.text) else _OPENING
    shown = [headline]
    for sentence in said:
        if room <= 0:
            break
        shown.append(sentence)
        room -= len(sentence.text)
    return shown
