"""Making the brief from a valid draft: facts are filled in, and code adds all that it can count."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass

from signalforge_shared.domain.briefs import Brief, BriefStory, Citation, Claim, Source
from signalforge_shared.domain.drafts import LOCAL_JUDGE, DraftClaim, DraftStory, Submission
from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType, as_the_reader_meets_it
from signalforge_shared.domain.materials import Materials, Read, StoryMaterials
from signalforge_shared.rendering import phrases, placeholders, reasons
from signalforge_shared.rendering.phrases import Phrases
from signalforge_shared.text import statements
from signalforge_shared.untrusted import Untrusted

ALL_SOURCES_FAILED = "all_sources_failed"
_QUIET_BELOW = 3  # stories


def render(
    submission: Submission, materials: Materials, edition: int, published_at: datetime.datetime
) -> Brief:
    say = phrases.of(submission.language)
    renderer = _Renderer(
        materials,
        say,
        stories={story.story_id: story for story in materials.stories},
        items={item.id: item for item in materials.items},
        facts={fact.id: fact for fact in materials.facts},
    )
    draft = submission.draft
    stories = tuple(map(renderer.story, draft.stories))
    blind = any(each.code == ALL_SOURCES_FAILED for each in materials.degraded)
    quiet = len(materials.stories) < _QUIET_BELOW and not blind and not materials.counts.failed
    return Brief(
        lineage=materials.lineage,
        date=materials.date,
        edition=edition,
        published_at=published_at,
        language=submission.language,
        lead=tuple(renderer.attributed(claim, claim.story_id) for claim in draft.lead),
        stories=stories,
        trends=materials.trends,
        counts=materials.counts,
        degraded=(*materials.degraded, *submission.degraded),
        curator=", ".join(materials.curators) or LOCAL_JUDGE,
        editor=submission.judge,
        invented=materials.invented,
        quiet=quiet,
        summary=_summary(materials, quiet, say),
        note=say("note") if submission.judge == LOCAL_JUDGE and not submission.stood_in else "",
        policies=materials.policies | submission.policies,
        sections=materials.sections,
        reads=reads_beside(stories, materials.reads),
    )


def reads_beside(stories: Iterable[BriefStory], reads: Iterable[Read]) -> tuple[Read, ...]:
    """Without those that a story lists. Reads are chosen before the editor has cited anything."""
    listed = {source.item_id for story in stories for source in story.sources}
    return tuple(read for read in reads if read.item_id not in listed)


def _summary(materials: Materials, quiet: bool, say: Phrases) -> str:
    counts = materials.counts
    said = [say("invented")] * materials.invented
    if not materials.stories:
        said.append(say("nothing_changed" if quiet else "nothing_known"))
    elif quiet:
        said.append(say("quiet"))
    if counts.items:
        items, stories = say("items", count=counts.items), say("stories", count=counts.stories)
        said.append(say("became", items=items, stories=stories))
    if counts.repeats:
        said.append(say("repeats", count=counts.repeats))
    return say("space").join(said)


@dataclass(frozen=True)
class _Renderer:
    materials: Materials
    say: Phrases
    stories: dict[str, StoryMaterials]
    items: dict[str, Item]
    facts: dict[str, Fact]

    def story(self, drafted: DraftStory) -> BriefStory:
        known = self.stories[drafted.story_id]
        told = drafted.claims or (drafted.headline,)
        cited = [each.item_id for claim in (drafted.headline, *told) for each in claim.citations]
        items = [
            self.items[id] for id in dict.fromkeys([*cited, *known.item_ids]) if id in self.items
        ]
        headline = self.attributed(drafted.headline, known.story_id)
        ranking = Untrusted(reasons.ranking(known, items, self.materials, self.say))
        return BriefStory(
            story_id=known.story_id,
            title=self.claim(drafted.headline, known.story_id).text,
            change_type=known.change_type,
            must_know=drafted.must_know,
            headline=headline,
            claims=tuple(self.attributed(claim, known.story_id) for claim in told),
            analysis=drafted.analysis or ranking,
            analysis_kind="analysis" if drafted.analysis else "ranking",
            why_here=Untrusted(reasons.why_here(known, self.say)),
            watch=drafted.watch,
            publishers=known.publishers,
            independent=known.independent,
            sources=tuple(map(_source, items)),
            last_reported=known.last_reported,
            section=known.section,
        )

    def attributed(self, claim: DraftClaim, story_id: str) -> Claim:
        """Code says who reports a rumour, so that no editor can forget to."""
        cited = self._citations(claim, story_id)
        if not any(map(self._is_rumour, cited)):
            return self.claim(claim, story_id)
        publishers = list(dict.fromkeys(citation.publisher for citation in cited))
        opening = self.say("reports", publisher=self.say.listed(publishers), count=len(publishers))
        return self.claim(claim, story_id, opening)

    def claim(self, claim: DraftClaim, story_id: str, opening: str = "") -> Claim:
        first, *also = self._citations(claim, story_id)
        filled = placeholders.fill(claim.text.raw, self.facts).after(Untrusted(opening).raw)
        return Claim(
            kind=claim.kind,
            text=Untrusted(filled.text),
            facts=filled.facts,
            **dict(first),
            change_type=self._change_shown(first) if claim.kind == "changed" else None,
            also=tuple(also),
        )

    def _citations(self, claim: DraftClaim, story_id: str) -> list[Citation]:
        found = []
        for cited in claim.citations:
            item = self.items[cited.item_id]
            owners = (
                each for each in (story_id, *self.stories) if item.id in self.stories[each].item_ids
            )
            where = {
                "story_id": next(owners, story_id),
                "url": item.url,
                "publisher": item.publisher,
            }
            found.append(Citation(**dict(cited), **where))
        return found

    def _is_rumour(self, citation: Citation) -> bool:
        story = self.stories[citation.story_id]
        return ChangeType.RUMOR in (story.change_type, self._change_shown(citation))

    def _change_shown(self, citation: Citation) -> ChangeType | None:
        story = self.stories[citation.story_id]
        for change in reversed(story.changes):
            if change.item_id == citation.item_id:
                told_before = story.last_reported is not None
                return as_the_reader_meets_it(change.change_type, told_before=told_before)
        return None


def _source(item: Item) -> Source:
    return Source(
        item_id=item.id,
        url=item.url,
        publisher=item.publisher,
        title=Untrusted(statements.headline(item.title.raw).text),
        discussions=item.discussions,
    )
