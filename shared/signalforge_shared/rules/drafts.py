"""The rules for a whole draft: which stories it may tell, and in what shape."""

from collections.abc import Iterator

from pydantic import ValidationError

from signalforge_shared.config.brief import USUAL_STORIES
from signalforge_shared.domain.drafts import Draft, DraftStory, Fault
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.rendering.placeholders import Filled
from signalforge_shared.rules import claims, prose
from signalforge_shared.rules.evidence import Evidence
from signalforge_shared.rules.meaning import speech
from signalforge_shared.rules.meaning.comparison import Problem

MOST_STORIES = USUAL_STORIES
MOST_MUST_KNOW = 5
MOST_CLAIMS = 8
LONGEST_LEAD = 5
LONGEST_ANALYSIS = 800


def check(draft: Draft, evidence: Evidence) -> list[Fault]:
    """Every rule that the draft breaks. Only a draft with none may be published."""
    faults = [_structure(field, message) for field, message in _outline_problems(draft, evidence)]
    told: set[str] = set()
    for place, story in enumerate(draft.stories):
        field = f"stories[{place}]"
        if problem := _story_problem(story.story_id, told, evidence):
            faults.append(Fault(field=f"{field}.story_id", code=problem[0], message=problem[1]))
        else:
            told.add(story.story_id)
            faults += _story_faults(story, field, evidence)
    for place, claim in enumerate(draft.lead):
        field = f"lead[{place}]"
        if claim.story_id in told:
            faults += claims.check(claim, claim.story_id, evidence, field, others=told)
        else:
            message = "The lead may speak only of a story that the brief tells."
            faults.append(Fault(field=f"{field}.story_id", code="unknown_story", message=message))
    return faults


def malformed(error: ValidationError) -> list[Fault]:
    """The faults of something that is not even shaped like a draft."""
    faults = []
    for each in error.errors():
        steps = [f"[{step}]" if isinstance(step, int) else f".{step}" for step in each["loc"]]
        field = "".join(steps).removeprefix(".draft").lstrip(".")
        faults.append(_structure(field or "draft", f"{each['msg']}."))
    return faults


def _structure(field: str, message: str) -> Fault:
    return Fault(field=field, code="structure", message=message)


def _outline_problems(draft: Draft, evidence: Evidence) -> Iterator[tuple[str, str]]:
    if len(draft.stories) > (most := evidence.materials.most_stories):
        yield "stories", f"Tell at most {most} stories."
    if evidence.stories and not draft.stories:
        yield "stories", "The materials have news, so tell at least the must-know stories."
    flags = [story.must_know for story in draft.stories]
    if draft.stories and not 1 <= sum(flags) <= MOST_MUST_KNOW:
        yield "stories", f"Mark from 1 to {MOST_MUST_KNOW} stories as must-know."
    for place in range(1, len(flags)):
        if flags[place] and not flags[place - 1]:
            yield f"stories[{place}].must_know", "Put the must-know stories first."
    if len(draft.lead) > LONGEST_LEAD or (draft.stories and not draft.lead):
        yield "lead", f"Write a lead of 1 to {LONGEST_LEAD} sentences."


def _story_problem(story_id: str, told: set[str], evidence: Evidence) -> Problem | None:
    if story_id not in evidence.stories:
        return "unknown_story", "This story is not in the materials. Remove it."
    if story_id in told:
        return "repeated_story", "This story is already in the brief. Tell it once."
    if evidence.stories[story_id].change_type == ChangeType.NO_MATERIAL_CHANGE:
        return "no_material_change", "Nothing changed in this story. Remove it."
    return None


def _story_faults(story: DraftStory, field: str, evidence: Evidence) -> Iterator[Fault]:
    known = evidence.stories[story.story_id]
    if story.headline.kind != "headline":
        yield _structure(f"{field}.headline.kind", 'A headline is of kind "headline".')
    yield from claims.check(story.headline, story.story_id, evidence, f"{field}.headline")

    if len(story.claims) > MOST_CLAIMS:
        yield _structure(f"{field}.claims", f"Make at most {MOST_CLAIMS} claims a story.")
    is_new = known.change_type == ChangeType.NEW and not known.last_reported
    only_just_happened = is_new and len(known.changes) < 2
    for place, claim in enumerate(story.claims):
        at = f"{field}.claims[{place}]"
        if claim.kind == "headline":
            yield _structure(f"{at}.kind", 'A claim is of kind "happened" or "changed".')
        elif claim.kind == "changed" and only_just_happened:
            yield _structure(f"{at}.kind", 'Nothing has changed in a new story: use "happened".')
        yield from claims.check(claim, story.story_id, evidence, at)

    for part, text in (("analysis", story.analysis.raw), ("watch", story.watch.raw)):
        for code, message in _analysis_problems(text, story.story_id, evidence) if text else ():
            yield Fault(field=f"{field}.{part}", code=code, message=message)


def _analysis_problems(text: str, story_id: str, evidence: Evidence) -> Iterator[Problem]:
    if "\n" in text or len(text) > LONGEST_ANALYSIS:
        yield "structure", f"Write one paragraph of at most {LONGEST_ANALYSIS} characters."
    elif "{{" in text:
        yield "typed_number", "Analysis holds no number. Put the fact in a claim."
    else:
        story = evidence.story_reading(story_id)
        yield from prose.problems(Filled(text, ()), story)
        yield from speech.misquotations(text, story.wording)
