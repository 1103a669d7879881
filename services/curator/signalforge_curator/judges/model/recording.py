"""The model's tools that write: a page's decisions, merges and trends."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field, SkipValidation

from signalforge_agent import fences, toolbox
from signalforge_agent.failures import RefusedError
from signalforge_agent.toolbox import Arguments
from signalforge_curator import storage
from signalforge_curator.judges.model import pages
from signalforge_curator.judges.model.pages import Printer
from signalforge_curator.judges.tools import Tools
from signalforge_curator.ledger.decisions import Decision, Finding
from signalforge_curator.understanding import appraisal, languages
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.untrusted import Untrusted


class ItemDecision(Arguments):
    item: str
    story: str
    reason: str
    change: ChangeType | None = None
    what_is_new: str = ""
    """One short sentence."""
    quote: str = ""
    """The item's exact words."""
    importance: float = Field(default=0.5, ge=0, le=1)
    confidence: float = Field(default=0.9, ge=0, le=1)
    """Only if you are unsure."""
    names: list[str] = []
    """Up to three key names, in English whatever the item's language."""


class Page(Arguments):
    # Each is validated alone, so that one bad decision does not cost the rest.
    decisions: list[Annotated[ItemDecision, SkipValidation]]


class Merge(Arguments):
    stories: list[str] = Field(min_length=2, max_length=2)
    reason: str


class TrendProposal(Arguments):
    label: str
    stories: list[str]


class Recording:
    def __init__(self, tools: Tools, printer: Printer, items: Sequence[Item]) -> None:
        self._tools, self._printer, self._handles = tools, printer, printer.handles
        self._items = {item.id: item for item in items}
        self._has_question = False

    @property
    def undecided(self) -> list[Item]:
        return [item for item in self._items.values() if item.id in self._tools.look_back.waiting]

    def is_done(self) -> bool:
        asked, self._has_question = self._has_question, False
        return not self.undecided and not asked

    async def record_page(self, page: Page) -> str:
        """Record decisions. The valid ones are kept, and only the others come back to be fixed."""
        decisions, problems = [], []
        for place, given in enumerate(page.decisions):
            try:
                decisions.append(self._decision(toolbox.parse(ItemDecision, given)))
            except RefusedError as refusal:
                named = given.get("item") if isinstance(given, dict) else None
                problems.append(f"{fences.quoted(str(named or place), 20)}: {refusal}")
        refusals = await self._tools.record(decisions)
        waiting = self._tools.look_back.waiting
        problems += [
            f"{self._handles.of(i)}: {problem}" for i, problem in refusals.items() if i in waiting
        ]
        question = await self._ask_about_namesakes(
            [d for d in decisions if d.item_id not in refusals]
        )
        if left := " ".join(self._handles.of(item.id) for item in self.undecided):
            answer = "\n".join(
                [*problems, f"The rest are recorded. Send only these: {left}", question]
            )
            if problems or not decisions:
                raise RefusedError(answer)
            return answer
        return f"All are recorded. {question}"

    async def merge_stories(self, merge: Merge) -> str:
        """Make two stories one. The older keeps its id."""
        one, other = map(self._handles.require, merge.stories)
        survivor = await self._tools.merge(one, other, Untrusted(merge.reason))
        return f"They are now {self._handles.of(survivor)}."

    async def propose_trend(self, trend: TrendProposal) -> str:
        """Name a theme that recurs in three or more separate stories. See the policy on trends."""
        await self._tools.propose_trend(
            Untrusted(trend.label), [*map(self._handles.require, trend.stories)]
        )
        return "Noted."

    def _decision(self, given: ItemDecision) -> Decision:
        item_id = self._handles.require(given.item)
        if item_id not in self._items:
            raise RefusedError("It is not an item of this page.")
        named = {"new": item_id, "noise": None}
        story = named[given.story] if given.story in named else self._handles.require(given.story)
        usual = ChangeType.NEW if story == item_id else ChangeType.NO_MATERIAL_CHANGE
        finding = Finding(
            change_type=given.change or usual,
            what_is_new=Untrusted(given.what_is_new),
            quote=Untrusted(given.quote.removesuffix("…")),
            importance=given.importance,
            confidence=given.confidence,
        )
        names = tuple(map(Untrusted, given.names))
        return Decision(
            item_id=item_id,
            story=story,
            reason=Untrusted(given.reason),
            finding=finding,
            reports=appraisal.is_likely_a_report(
                self._tools.look_back.known.profile(item_id).appraisal
            ),
            key_names=names,
        )

    async def _ask_about_namesakes(self, recorded: Sequence[Decision]) -> str:
        """An item in another script has English names only now, so only now can they be searched."""
        opened = [
            d
            for d in recorded
            if d.story == d.item_id and not languages.is_latin(self._items[d.item_id])
        ]
        named = (
            await storage.stories.key_names(
                self._tools.connection, self._tools.look_back.known.rows_of, latin=True
            )
            if opened
            else {}
        )
        lines = []
        for decision in opened:
            similar = pages.namesakes(named, " ".join(name.raw for name in decision.key_names))
            for story in await self._printer.stories(each.story_id for each in similar):
                lines.append(f"{self._handles.of(decision.item_id)} ~ {story}")
        if not lines:
            return ""
        self._has_question = True
        ask = (
            "These share key names. Merge any that are one event; if none is, record an empty page."
        )
        return f"{ask}\n{fences.block('stories', lines)}"
