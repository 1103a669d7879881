"""Making a claim's citations cover its numbers, as a careful editor would."""

from signalforge_shared.domain.drafts import DraftCitation, DraftClaim
from signalforge_shared.domain.facts import Fact
from signalforge_shared.rendering import placeholders
from signalforge_shared.rules import claims
from signalforge_shared.rules.evidence import Evidence
from signalforge_shared.untrusted import Untrusted


def with_facts_quoted(claim: DraftClaim, evidence: Evidence) -> DraftClaim:
    """A number that a source repeats is the one in the quote. For one that stands only elsewhere in
    a cited item, that sentence is cited too, and so comes under the rules and before the reader."""
    cited = {citation.item_id for citation in claim.citations} & set(evidence.items)
    for place in placeholders.fill(claim.text.raw, evidence.facts).facts:
        fact = place.fact
        if not fact or fact.item_id not in cited or claims.is_quoted(fact, claim, evidence):
            continue
        twins = (
            twin
            for twin in evidence.facts_of(evidence.items[fact.item_id])
            if (twin.text, twin.value) == (fact.text, fact.value)
            and claims.is_quoted(twin, claim, evidence)
        )
        if twin := next(twins, None):
            text = claim.text.raw.replace(placeholders.of(fact.id), placeholders.of(twin.id))
            claim = claim.model_copy(update={"text": Untrusted(text)})
        elif citation := _sentence_of(fact, evidence):
            claim = claim.model_copy(update={"also": (*claim.also, citation)})
    return claim


def _sentence_of(fact: Fact, evidence: Evidence) -> DraftCitation | None:
    item = evidence.items[fact.item_id]
    quote = evidence.reading(item).sentence_at(fact.span[0]) if fact.span else None
    if not quote:
        return None
    return DraftCitation(item_id=item.id, version=item.version, quote=Untrusted(quote))
