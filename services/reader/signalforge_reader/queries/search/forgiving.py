"""What to look for when the words as typed find nothing."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from signalforge_reader.queries.search import terms as query_terms
from signalforge_reader.queries.search.index import Index, Window
from signalforge_reader.queries.search.terms import Term, all_of, any_of

_MOST_REQUIRED = 12  # further terms count for the ranking alone
_MOST_PAIRED = 6


@dataclass(frozen=True)
class Reading:
    """The strictest reading of a query that finds anything."""

    terms: list[Term]
    condition: str
    newest: Window
    corrected: dict[str, list[str]] = field(default_factory=dict)
    """The words that were looked for in place of one that was typed."""


async def read(index: Index, query: str) -> Reading | None:
    """Try the query as typed, then with unknown words mended or left out, then with fewer words."""
    if not (terms := await query_terms.of(index.pool, query)):
        return None
    as_typed = all_of(term.tsquery for term in terms[:_MOST_REQUIRED])
    if (newest := await index.window(as_typed, query, terms)).matches:
        return Reading(terms, as_typed, newest)

    known, corrected = [], {}
    for at, term in enumerate(terms[:_MOST_REQUIRED]):
        if await index.has(term.tsquery):
            known.append(term)
        elif term.is_identifier:
            return None
        elif term.may_be_misspelt and (meant := await _meant(index, term.typed)):
            corrected[term.typed] = list(meant)
            terms[at] = dataclasses.replace(term, tsquery=any_of(meant.values()))
            known.append(terms[at])
    for condition in ever_looser(known):
        if (
            condition != as_typed
            and (newest := await index.window(condition, query, terms)).matches
        ):
            return Reading(terms, condition, newest, corrected)
    return None


def ever_looser(terms: Sequence[Term]) -> Iterator[str]:
    """All of the terms, then all but one, then any two of the longest. An identifier always stays."""
    kept = [term.tsquery for term in terms if term.is_identifier]
    longest_first = sorted(terms, key=lambda term: -len(term.typed))
    others = [term.tsquery for term in longest_first if not term.is_identifier]
    if terms:
        yield all_of(term.tsquery for term in terms)
    if others and len(terms) > 1:
        yield any_of(all_of([*kept, *some]) for some in combinations(others, len(others) - 1))
    if kept and len(others) > 1:
        yield all_of(kept)
    elif len(others) > 3:
        yield any_of(map(all_of, combinations(others[:_MOST_PAIRED], 2)))


async def _meant(index: Index, typed: str) -> dict[str, str]:
    """The words that it begins or, failing those, the one that it is nearest, with their tsqueries."""
    if completions := await _findable(index, await index.completions(typed)):
        return dict(completions)
    return dict((await _findable(index, await index.respellings(typed)))[:1])


async def _findable(index: Index, words: Sequence[str]) -> list[tuple[str, str]]:
    """A word is offered only if it finds something, so that no unpublished word is given away."""
    stems = await query_terms.tsqueries(index.pool, words)
    return [
        (word, stem)
        for word, stem in zip(words, stems, strict=True)
        if stem and await index.has(stem)
    ]
