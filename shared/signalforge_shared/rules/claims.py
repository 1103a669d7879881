"""The rules for one claim: its sources, its quotes, its facts and its words."""

from collections.abc import Collection, Iterator

from signalforge_shared.domain.drafts import DraftCitation, DraftClaim, Fault
from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.items import Item
from signalforge_shared.rendering import placeholders
from signalforge_shared.rendering.placeholders import Filled
from signalforge_shared.rules import figures, meaning, prose
from signalforge_shared.rules.evidence import Evidence, Reading
from signalforge_shared.rules.meaning.comparison import Problem
from signalforge_shared.text import sentences, statements

LONGEST_TEXT = 600
LONGEST_QUOTE = 1200
SHORTEST_QUOTE = 8
MOST_CITATIONS = 6


def check(
    claim: DraftClaim,
    story_id: str,
    evidence: Evidence,
    field: str = "claim",
    others: Collection[str] = (),
) -> list[Fault]:
    """The faults of a claim made for a story that is in the materials.

    Its further citations may also be of the `others` stories, as those of a lead may.
    """
    story_ids = [story_id, *others]
    found = list(_citation_problems(claim.citations[0], [story_id], evidence))
    for place, citation in enumerate(claim.also):
        problems = _citation_problems(citation, story_ids, evidence)
        found += [(f"also[{place}].{part}", problem) for part, problem in problems]
    if len(claim.citations) > MOST_CITATIONS:
        found.append(("also", ("structure", f"Cite at most {MOST_CITATIONS} passages a sentence.")))
    if not found:
        found = [("text", problem) for problem in _text_problems(claim, story_ids, evidence)]
    return [
        Fault(field=f"{field}.{part}", code=code, message=message)
        for part, (code, message) in found
    ]


def is_quoted(fact: Fact, claim: DraftClaim, evidence: Evidence) -> bool:
    """Whether a fact stands inside one of a claim's quotes."""
    return any(
        fact.span and place.start <= fact.span[0] and fact.span[1] <= place.end
        for citation in claim.citations
        if citation.item_id == fact.item_id
        for place in evidence.reading(evidence.items[fact.item_id]).places(citation.quote.raw)
    )


def passages(claim: DraftClaim, evidence: Evidence) -> list[str]:
    """The whole sentences that each of a valid claim's quotes stands in."""
    return [
        evidence.reading(evidence.items[citation.item_id]).around(citation.quote.raw)
        for citation in claim.citations
    ]


def _citation_problems(
    citation: DraftCitation, story_ids: list[str], evidence: Evidence
) -> Iterator[tuple[str, Problem]]:
    item = evidence.items.get(citation.item_id)
    if item is None:
        yield "item_id", ("unknown_source", "No item has this id. Cite one of the story's items.")
    elif not evidence.story_of(item.id, story_ids):
        yield "item_id", ("foreign_source", "This item is another story's. Cite one of its own.")
    elif citation.version != item.version:
        yield "version", ("unknown_source", f"Cite version {item.version} of this item.")
    elif problem := _quote_problem(citation.quote.raw, item, evidence):
        yield "quote", problem


def _quote_problem(quote: str, item: Item, evidence: Evidence) -> Problem | None:
    source = evidence.reading(item)
    if len(quote) > LONGEST_QUOTE:
        return "structure", f"Quote at most {LONGEST_QUOTE} characters."
    whole_title = quote.strip() and quote == statements.headline(item.title.raw).text
    if len(quote.strip()) < SHORTEST_QUOTE and not whole_title:
        return "structure", "Quote the whole passage that supports the sentence."
    if not (places := source.places(quote)):
        return "quote_not_found", "The item does not have these words. Copy them exactly."
    if all(map(source.is_boilerplate, places)):
        return "boilerplate", "This is the feed's boilerplate. Quote the news itself."
    return None


def _text_problems(
    claim: DraftClaim, story_ids: list[str], evidence: Evidence
) -> Iterator[Problem]:
    template = claim.text.raw
    filled = placeholders.fill(template, evidence.facts)
    if not filled.text.strip() or "\n" in template or len(filled.text) > LONGEST_TEXT:
        yield "structure", f"Write one line of at most {LONGEST_TEXT} characters."
        return
    if placeholders.has_stray_braces(template):
        yield "unknown_fact", "Double braces may hold only a fact's id, as {{id}}."
        return
    reworded = claim.kind != "headline" and filled.text not in claim.quote.raw
    if reworded and len(sentences.split(filled.text)) > 1:
        yield "structure", "Write one sentence. The next needs a claim and a quote of its own."

    items = [evidence.items[citation.item_id] for citation in claim.citations]
    cited_stories = filter(None, (evidence.story_of(item.id, story_ids) for item in items))
    source = Reading.of_all([evidence.reading(item) for item in items])
    story = Reading.of_all([evidence.story_reading(story_id) for story_id in cited_stories])
    yield from _fact_problems(claim, filled, evidence)
    yield from prose.problems(filled, source, story)
    yield from meaning.problems(filled.text, passages(claim, evidence), source.wording)


def _fact_problems(claim: DraftClaim, filled: Filled, evidence: Evidence) -> Iterator[Problem]:
    cited = {(citation.item_id, citation.version) for citation in claim.citations}
    for place in filled.facts:
        fact, written = place.fact, placeholders.of(place.fact_id)
        if fact is None:
            yield "unknown_fact", f"There is no fact {written}. Use one of the cited item's."
        elif (fact.item_id, fact.version) not in cited:
            yield "foreign_fact", f"{written} is from another item. Cite that item for it."
        elif fact.span and not is_quoted(fact, claim, evidence):
            yield "fact_outside_quote", f"{written} is not in the quote. Quote where it stands."
        else:
            source = evidence.reading(evidence.items[fact.item_id])
            yield from figures.problems(filled.text, place, fact, source)
