"""The model editor's tools. They reach nothing but the materials."""

import re
from typing import Literal

from signalforge_agent.failures import RefusedError
from signalforge_agent.toolbox import Arguments
from signalforge_editor.model.outline import Outline
from signalforge_shared import rules
from signalforge_shared.domain.drafts import ClaimKind, Draft, DraftClaim, DraftStory, LeadClaim
from signalforge_shared.domain.items import Item
from signalforge_shared.rendering import placeholders
from signalforge_shared.text import quotes, statements
from signalforge_shared.untrusted import Untrusted

_FAULTS_SHOWN = 30
# The names by which the model knows a draft's fields.
_FIELDS = {
    "story_id": "story",
    "item_id": "source",
    "analysis": "why_it_matters",
    "watch": "what_to_watch",
}


class Sentence(Arguments):
    text: str
    source: str
    quote: str = ""


class Claim(Sentence):
    kind: Literal["happened", "changed"]


class LeadSentence(Sentence):
    story: str


class Story(Arguments):
    story: str
    must_know: bool = False
    headline: Sentence
    claims: list[Claim] = []
    why_it_matters: str = ""
    what_to_watch: str = ""


class Brief(Arguments):
    stories: list[Story]
    lead: list[LeadSentence]


class StoryName(Arguments):
    story: str


class SourceName(Arguments):
    source: str


class Desk:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._handles, self._evidence = outline, outline.handles, outline.evidence
        self.accepted: Draft | None = None

    async def read_materials(self, named: StoryName) -> str:
        """Read a story with all of its sources."""
        if not (story := self._evidence.stories.get(self._handles.require(named.story))):
            raise RefusedError("That is not a story of the materials.")
        return self._outline.story(story, sources=len(story.item_ids))

    async def read_source(self, named: SourceName) -> str:
        """Read a source in full."""
        return self._outline.full_source(self._item(named.source))

    async def read_source_facts(self, named: SourceName) -> str:
        """List a source's numbers, with their units and times."""
        return self._outline.facts(self._item(named.source))

    async def submit_brief(self, brief: Brief) -> str:
        """Submit the whole brief. If it breaks a rule, you are told where, and submit it again."""
        draft = Draft(
            lead=tuple(
                LeadClaim(**dict(self._claim("happened", each)), story_id=self._id(each.story))
                for each in brief.lead
            ),
            stories=tuple(map(self._story, brief.stories)),
        )
        if faults := rules.check(draft, self._evidence):
            listed = [
                f"{_as_known(fault.field)}: {fault.message}" for fault in faults[:_FAULTS_SHOWN]
            ]
            said = re.sub(
                r"(?<=\{\{)f\w+", lambda fact: self._handles.of(fact.group()), "\n".join(listed)
            )
            raise RefusedError(f"{said}\nFix or remove these, and submit the whole brief again.")
        self.accepted = draft
        return "Accepted."

    def _item(self, handle: str) -> Item:
        if not (item := self._evidence.items.get(self._handles.require(handle))):
            raise RefusedError("That is not a source of the materials.")
        return item

    def _id(self, handle: str) -> str:
        """An unknown one is passed on, for the rules to name its field."""
        return self._handles.find(handle) or Untrusted(handle).raw[:40]

    def _story(self, story: Story) -> DraftStory:
        return DraftStory(
            story_id=self._id(story.story),
            must_know=story.must_know,
            headline=self._claim("headline", story.headline),
            claims=tuple(self._claim(claim.kind, claim) for claim in story.claims),
            analysis=Untrusted(story.why_it_matters.strip()),
            watch=Untrusted(story.what_to_watch.strip()),
        )

    def _claim(self, kind: ClaimKind, sentence: Sentence) -> DraftClaim:
        item_id, quote = self._id(sentence.source), sentence.quote
        if item := self._evidence.items.get(item_id):
            quote = (
                quotes.locate(quote, item.wording.raw) or statements.headline(item.title.raw).text
            )
        text = re.sub(
            r"\{\{\s*(\w+)\s*\}\}",
            lambda m: placeholders.of(self._fact(m[1], item, quote)),
            sentence.text,
        )
        return DraftClaim(
            kind=kind,
            text=Untrusted(text.strip()),
            item_id=item_id,
            version=item.version if item else 1,
            quote=Untrusted(quote),
        )

    def _fact(self, handle: str, item: Item | None, quote: str) -> str:
        """A number that a source repeats was shown once. The one in the quote is meant."""
        fact_id = self._id(handle)
        named = self._evidence.facts.get(fact_id)
        if not named or not item or named.item_id != item.id:
            return fact_id
        places = self._evidence.reading(item).places(quote)
        twins = (
            fact.id
            for fact in (named, *self._evidence.facts_of(item))
            if (fact.text, fact.value) == (named.text, named.value)
            and fact.span
            and any(place.start <= fact.span[0] and fact.span[1] <= place.end for place in places)
        )
        return next(twins, fact_id)


def _as_known(field: str) -> str:
    return ".".join(_FIELDS.get(part, part) for part in field.split("."))
