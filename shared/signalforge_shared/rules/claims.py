"""The rules for one claim: its source, its quote, its facts and its words."""

from collections.abc import Iterator

from signalforge_shared.domain.drafts import DraftClaim, Fault
from signalforge_shared.domain.items import Item
from signalforge_shared.rendering import placeholders
from signalforge_shared.rules import prose
from signalforge_shared.rules.evidence import Evidence
from signalforge_shared.text import sentences, statements
from signalforge_shared.text.spans import Span

LONGEST_TEXT = 600
LONGEST_QUOTE = 1200
SHORTEST_QUOTE = 8


def check(
    claim: DraftClaim, story_id: str, evidence: Evidence, field: str = "claim"
) -> list[Fault]:
    """The faults of a claim made for a story that is in the materials."""
    return [
        Fault(field=f"{field}.{part}", code=code, message=message)
        for part, (code, message) in _problems(claim, story_id, evidence)
    ]


def _problems(
    claim: DraftClaim, story_id: str, evidence: Evidence
) -> Iterator[tuple[str, prose.Problem]]:
    item = evidence.items.get(claim.item_id)
    if item is None:
        yield "item_id", ("unknown_source", "No item has this id. Cite one of the story's items.")
    elif item.id not in evidence.stories[story_id].item_ids:
        yield "item_id", ("foreign_source", "This item is another story's. Cite one of its own.")
    elif claim.version != item.version:
        yield "version", ("unknown_source", f"Cite version {item.version} of this item.")
    elif problem := _quote_problem(claim.quote.raw, item, evidence):
        yield "quote", problem
    else:
        yield from (("text", problem) for problem in _text_problems(claim, item, evidence))


def _quote_problem(quote: str, item: Item, evidence: Evidence) -> prose.Problem | None:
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


def _text_problems(claim: DraftClaim, item: Item, evidence: Evidence) -> Iterator[prose.Problem]:
    template, quote = claim.text.raw, claim.quote.raw
    filled = placeholders.fill(template, evidence.facts)
    if not filled.text.strip() or "\n" in template or len(filled.text) > LONGEST_TEXT:
        yield "structure", f"Write one line of at most {LONGEST_TEXT} characters."
        return
    if placeholders.has_stray_braces(template):
        yield "unknown_fact", "Double braces may hold only a fact's id, as {{id}}."
        return
    reworded = claim.kind != "headline" and filled.text not in quote
    if reworded and len(sentences.split(filled.text)) > 1:
        yield "structure", "Write one sentence. The next needs a claim and a quote of its own."

    source = evidence.reading(item)
    for place in filled.facts:
        fact, written = place.fact, placeholders.of(place.fact_id)
        if fact is None:
            yield "unknown_fact", f"There is no fact {written}. Use one of the cited item's."
        elif (fact.item_id, fact.version) != (item.id, item.version):
            yield "foreign_fact", f"{written} is from another item. Cite that item for it."
        elif fact.span and not any(_holds(at, fact.span) for at in source.places(quote)):
            yield "fact_outside_quote", f"{written} is not in the quote. Quote where it stands."
    yield from prose.problems(filled, source)


def _holds(quote: Span, fact: tuple[int, int]) -> bool:
    return quote.start <= fact[0] and fact[1] <= quote.end
