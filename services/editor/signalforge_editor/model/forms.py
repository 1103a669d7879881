"""A brief as a model writes it, and the draft that it means."""

import re
from dataclasses import dataclass
from typing import Literal

from signalforge_agent.handles import Handles
from signalforge_agent.toolbox import Arguments
from signalforge_editor.parts import Part
from signalforge_shared.domain.drafts import (
    ClaimKind,
    Draft,
    DraftCitation,
    DraftClaim,
    DraftStory,
    LeadClaim,
)
from signalforge_shared.rendering import placeholders
from signalforge_shared.rules import Evidence, citing
from signalforge_shared.text import quotes, statements
from signalforge_shared.untrusted import Untrusted

_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_LONGEST_ID = 40


class Citation(Arguments):
    source: str
    quote: str = ""


class Sentence(Arguments):
    text: str
    source: str
    quote: str = ""
    also: list[Citation] = []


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


class Change(Arguments):
    at: str
    """As a fault names it: stories[0].claims[1]"""
    text: str
    """Empty to remove it."""
    source: str = ""
    """Leave out to keep its citations."""
    quote: str = ""
    also: list[Citation] = []
    kind: Literal["happened", "changed"] | None = None


class Revision(Arguments):
    changes: list[Change]


@dataclass(frozen=True)
class Reader:
    evidence: Evidence
    handles: Handles

    def draft(self, brief: Brief) -> Draft:
        lead = (
            LeadClaim(**dict(self._claim("happened", each)), story_id=self._id(each.story))
            for each in brief.lead
        )
        in_order = sorted(brief.stories, key=lambda story: not story.must_know)
        # A quiet day has nothing that must be known, but every brief needs a story on top.
        in_order[:1] = [story.model_copy(update={"must_know": True}) for story in in_order[:1]]
        return Draft(lead=tuple(lead), stories=tuple(map(self._story, in_order)))

    def revised(self, part: Part, change: Change) -> Part:
        if isinstance(part, Untrusted):
            return Untrusted(change.text.strip())
        cited = list(part.citations)
        if change.source or change.quote:
            source = change.source or self.handles.of(part.item_id)
            cited = [self._citation(Citation(source=source, quote=change.quote))]
        cited += map(self._citation, change.also)
        kind = change.kind if change.kind and part.kind != "headline" else part.kind
        claim = self._cited(kind, change.text, cited)
        if isinstance(part, LeadClaim):
            story_id = self.evidence.story_of(claim.item_id, self.evidence.stories)
            return LeadClaim(**dict(claim), story_id=story_id or part.story_id)
        return claim

    def _id(self, handle: str) -> str:
        """An unknown one is passed on, for the rules to name its field."""
        return self.handles.find(handle) or Untrusted(handle).raw[:_LONGEST_ID]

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
        given = [Citation(source=sentence.source, quote=sentence.quote), *sentence.also]
        return self._cited(kind, sentence.text, [self._citation(each) for each in given])

    def _cited(self, kind: ClaimKind, text: str, citations: list[DraftCitation]) -> DraftClaim:
        text = _PLACEHOLDER.sub(lambda fact: placeholders.of(self._id(fact[1])), text)
        first, *also = dict.fromkeys(citations)
        claim = DraftClaim(kind=kind, text=Untrusted(text.strip()), also=tuple(also), **dict(first))
        return citing.with_facts_quoted(claim, self.evidence)

    def _citation(self, given: Citation) -> DraftCitation:
        item_id, quote = self._id(given.source), given.quote
        if item := self.evidence.items.get(item_id):
            headline = statements.headline(item.title.raw).text
            quote = quotes.locate(quote, item.wording.raw) or headline
        version = item.version if item else 1
        return DraftCitation(item_id=item_id, version=version, quote=Untrusted(quote))
