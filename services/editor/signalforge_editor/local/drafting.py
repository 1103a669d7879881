"""The local editor's draft. Every claim is a passage of a source, checked before it is used."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from signalforge_editor.local import flaws, sentences
from signalforge_shared.domain.drafts import ClaimKind, Draft, DraftClaim, DraftStory, LeadClaim
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.materials import StoryMaterials
from signalforge_shared.rendering import placeholders
from signalforge_shared.rules import Evidence, claims
from signalforge_shared.rules.drafts import MOST_CLAIMS
from signalforge_shared.text import quotes, statements, words
from signalforge_shared.text import sentences as sentence_bounds
from signalforge_shared.text.spans import Span
from signalforge_shared.untrusted import Untrusted

_LEAD_STORIES = 3
_SAME_CHANGE = 0.7  # of a sentence's terms, if they have been said already
_SAME_NEWS = 0.4  # of the headline's terms, in another item's title


def write(evidence: Evidence, barred: Collection[str] = ()) -> tuple[Draft, int]:
    """The draft, and how many stories had to be left out. `barred` has story ids and quotes."""
    told: list[DraftStory] = []
    left_out = 0
    for story in evidence.materials.stories:
        is_full = len(told) == evidence.materials.most_stories
        if is_full or story.change_type == ChangeType.NO_MATERIAL_CHANGE:
            continue
        if story.story_id not in barred and (written := _Writer(story, evidence, barred).story()):
            told.append(written)
        else:
            left_out += 1
    # If every must-know story was left out, the next one takes their place.
    if told and not any(story.must_know for story in told):
        told[0] = told[0].model_copy(update={"must_know": True})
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
        text=Untrusted(quotes.without_stray_spaces(text)),
        item_id=item.id,
        version=item.version,
        quote=Untrusted(span.text),
    )


def _repeats(sentence: str, said: str) -> bool:
    return words.share(words.terms(sentence), words.terms(said)) > _SAME_CHANGE


@dataclass(frozen=True)
class _Writer:
    known: StoryMaterials
    evidence: Evidence
    barred: Collection[str]

    def story(self) -> DraftStory | None:
        headline = next(self._headlines(), None)
        if not headline:
            return None
        changed = self._changed(headline)
        items = self.evidence.attached(self.known.story_id)
        # What happened is what its headline says, and not another development of the story.
        subject = words.terms(headline.quote.raw)
        pool = [
            item
            for item in items
            if item.id == headline.item_id
            or words.share(subject, words.terms(item.title.raw)) >= _SAME_NEWS
        ]
        told = [claim.quote.raw for claim in changed]
        if before := self.known.last_reported:
            told += [each.raw for each in (before.title, *before.claims)]
        best = sentences.best(pool, items, headline.quote.raw, told)
        happened: list[DraftClaim] = []
        for sentence in itertools.islice(best, 2 if self.known.must_know else 1):
            if not (claim := self._claim("happened", sentence.item, sentence.span)):
                break  # the next sentence would lean on this one
            happened.append(claim)
        happened = self._with_flaw(headline, happened, changed)
        return DraftStory(
            story_id=self.known.story_id,
            must_know=self.known.must_know,
            headline=headline,
            claims=(*happened, *changed),
        )

    def _with_flaw(
        self, headline: DraftClaim, happened: list[DraftClaim], changed: list[DraftClaim]
    ) -> list[DraftClaim]:
        """What happened, and then whatever a security story has yet to say of its flaw."""
        flaw = flaws.of(self.evidence.attached(self.known.story_id), headline.quote.raw)
        if not flaw:
            return happened
        told = [*itertools.takewhile(lambda each: not flaw.is_outdated(each.quote.raw), happened)]
        for detail in flaws.DETAILS:
            said = [claim.quote.raw for claim in (headline, *told, *changed)]
            if len(told) + len(changed) < MOST_CLAIMS and not flaw.is_told(detail, said):
                stated = (self._claim("happened", s.item, s.span) for s in flaw.stating(detail))
                told += itertools.islice(filter(None, stated), 1)
        return told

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
        """The other developments in order, but none that the reader has just read or was told."""
        said = [headline.quote.raw]
        said += [self.known.last_reported.title.raw] if self.known.last_reported else []
        changed = []
        for change in self.known.changes:
            item, quote = self.evidence.items.get(change.item_id), change.quote.raw
            if not item or any(_repeats(quote, each) for each in said):
                continue
            # Under an item's old headline, only a model's quote from its text can tell what is new.
            if item.id == headline.item_id and (
                not self.known.last_reported or quote in item.title.raw
            ):
                continue
            # A model's quote may be a fragment, so the sentence around it is told.
            around = (
                s
                for s in statements.in_wording(item.wording.raw)
                if quote in s.text or s.text in quote
            )
            span = next(around, None)
            if span and span.text not in said and (claim := self._claim("changed", item, span)):
                changed.append(claim)
                said.append(span.text)
        return changed

    def _claim(self, kind: ClaimKind, item: Item, span: Span) -> DraftClaim | None:
        claim = extract(kind, item, span, self.evidence)
        faulty = span.text in self.barred or claims.check(claim, self.known.story_id, self.evidence)
        return None if faulty else claim
