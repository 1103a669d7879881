"""The local editor's draft. Every claim is a passage of a source, checked before it is used."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from signalforge_editor.local import sentences
from signalforge_shared.domain.drafts import ClaimKind, Draft, DraftClaim, DraftStory, LeadClaim
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.materials import StoryMaterials
from signalforge_shared.rendering import placeholders
from signalforge_shared.rules import Evidence, claims
from signalforge_shared.rules.drafts import FEWEST_MUST_KNOW, MOST_STORIES
from signalforge_shared.text import sentences as sentence_bounds
from signalforge_shared.text import statements, words
from signalforge_shared.text.spans import Span
from signalforge_shared.untrusted import Untrusted

_LEAD_STORIES = 3
_SAME_CHANGE = 0.6


def write(evidence: Evidence, barred: Collection[str] = ()) -> tuple[Draft, int]:
    """The draft, and how many stories had to be left out. `barred` has story ids and quotes."""
    told: list[DraftStory] = []
    left_out = 0
    for story in evidence.materials.stories:
        if len(told) == MOST_STORIES or story.change_type == ChangeType.NO_MATERIAL_CHANGE:
            continue
        if story.story_id not in barred and (written := _Writer(story, evidence, barred).story()):
            told.append(written)
        else:
            left_out += 1
    # If a must-know story was left out, the next one takes its place.
    events = {evidence.event_of(story.story_id) for story in told if story.must_know}
    for place, each in enumerate(told):
        if len(events) < FEWEST_MUST_KNOW and evidence.event_of(each.story_id) not in events:
            events.add(evidence.event_of(each.story_id))
            told[place] = each.model_copy(update={"must_know": True})
    told.sort(key=lambda story: not story.must_know)
    leading = [story for story in told[:_LEAD_STORIES] if story.must_know]
    lead = (LeadClaim(**dict(story.headline), story_id=story.story_id) for story in leading)
    return Draft(lead=tuple(lead), stories=tuple(told)), left_out


def extract(kind: ClaimKind, item: Item, span: Span, evidence: Evidence) -> DraftClaim:
    """A passage as a claim, with each number in it replaced by its fact."""
    text, wording, position = "", item.wording.raw, span.start
    for start, end, fact_id in sorted((*f.span, f.id) for f in evidence.facts_of(item) if f.span):
        if position <= start and end <= span.end:
            text, position = text + wording[position:start] + placeholders.of(fact_id), end
    text = (text + wording[position : span.end]).replace("\n", " ")
    return DraftClaim(
        kind=kind,
        text=Untrusted(text),
        item_id=item.id,
        version=item.version,
        quote=Untrusted(span.text),
    )


@dataclass(frozen=True)
class _Writer:
    known: StoryMaterials
    evidence: Evidence
    barred: Collection[str]

    def story(self) -> DraftStory | None:
        headline = next(self._headlines(), None)
        if not headline:
            return None
        changed = self._changed(headline) if self.known.last_reported else []
        told = [claim.quote.raw for claim in (headline, *changed)]
        items = self.evidence.attached(self.known.story_id)
        # What happened is what its headline says: an older item tells an earlier state.
        subject = words.terms(headline.quote.raw)
        moved_on = self.known.last_reported or len(self.known.changes) > 2
        pool = [
            item
            for item in items
            if item.id == headline.item_id
            or not moved_on
            or words.share(subject, words.terms(item.title.raw)) >= 0.5
        ]
        chosen = (
            self._claim("happened", s.item, s.span) for s in sentences.best(pool, items, told)
        )
        happened = itertools.islice(
            filter(None, chosen),
            3 if self.known.must_know and not changed else 1 + self.known.must_know,
        )
        return DraftStory(
            story_id=self.known.story_id,
            must_know=self.known.must_know,
            headline=headline,
            claims=(*happened, *changed),
        )

    def _headlines(self) -> Iterator[DraftClaim]:
        for item in self.evidence.attached(self.known.story_id):
            whole = statements.headline(item.title.raw)
            # A title that is a paragraph, or the cut-off opening of an untitled post, is no headline.
            parts = [
                Span(whole.start + s.start, whole.start + s.end, s.text)
                for s in sentence_bounds.split(whole.text)
            ]
            body = [sentence.span for sentence in sentences.of(item)[:1]]
            spans = [*body, whole] if whole.text.endswith("…") else [whole, *parts[:1], *body]
            for span in [*parts[:1], *spans] if len(whole.text) > 220 else spans:
                if claim := self._claim("headline", item, span):
                    yield claim

    def _changed(self, headline: DraftClaim) -> list[DraftClaim]:
        """The changes in order. Of two that say much the same, the headline's or the first stays."""
        changed: list[DraftClaim] = []
        changes = [each for each in self.known.changes if each.item_id in self.evidence.items]
        most = 4 if self.known.must_know else 2
        for change in sorted(changes, key=lambda c: (c.item_id != headline.item_id, -c.importance)):
            item, quote = self.evidence.items[change.item_id], change.quote.raw
            terms = words.terms(quote)
            if any(
                words.share(terms, words.terms(each.quote.raw)) > _SAME_CHANGE for each in changed
            ):
                continue
            # A model's quote may be a fragment, so the sentence around it is told.
            around = (
                s
                for s in statements.in_wording(item.wording.raw)
                if quote in s.text or s.text in quote
            )
            if (span := next(around, None)) and (claim := self._claim("changed", item, span)):
                changed.append(claim)
        order = [change.item_id for change in changes]
        return sorted(changed[:most], key=lambda claim: order.index(claim.item_id))

    def _claim(self, kind: ClaimKind, item: Item, span: Span) -> DraftClaim | None:
        claim = extract(kind, item, span, self.evidence)
        faulty = span.text in self.barred or claims.check(claim, self.known.story_id, self.evidence)
        return None if faulty else claim
