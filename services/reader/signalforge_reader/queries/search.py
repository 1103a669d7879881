"""Search over briefs and stories. Terms are word stems, and pairs of Chinese characters."""

import datetime
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

import asyncpg

from signalforge_reader.queries import stories
from signalforge_reader.screen import Screen
from signalforge_shared.config.search import SearchSettings
from signalforge_shared.database.connections import Pool
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.record import Record
from signalforge_shared.text import words
from signalforge_shared.untrusted import Untrusted

_MATCHES = 120  # the newest from each table; ranking more would make a common word slow
_MOST_TERMS = 12
_HALF_LIFE_DAYS = 14
_terms_of_title = lru_cache(maxsize=2048)(words.terms)

_IN_BRIEFS = """
    SELECT story_id, edition_id, terms, content ->> 'title' AS title, true AS in_brief,
           content ->> 'change_type' AS change_type, (content -> 'publishers')::integer AS publishers
    FROM brief_stories
"""
_IN_STORIES = """
    SELECT story_id, edition_id, terms, title, false AS in_brief, change_type, publishers FROM edition_stories
"""


class Match(NamedTuple):
    story_id: str
    title: str
    date: datetime.date
    change_type: str
    publishers: int
    in_brief: bool
    terms: list[str]


class Result(Record):
    story_id: str
    title: Untrusted
    date: datetime.date
    change_type: ChangeType
    publishers: int
    in_brief: bool
    score: float


async def find(
    pool: Pool,
    lineage: str,
    query: str,
    weights: SearchSettings,
    limit: int,
    *,
    unpublished: bool,
    screen: Screen | None = None,
) -> list[Result]:
    found = await matches(pool, lineage, query, unpublished=unpublished, screen=screen)
    return list(islice(rank(query, found, weights), limit))


async def matches(
    pool: Pool, lineage: str, query: str, *, unpublished: bool, screen: Screen | None = None
) -> list[Match]:
    """If none has every term, those that lack one will do, and then those that have two."""
    terms = sorted(words.terms(query))[:_MOST_TERMS]
    tables = (_IN_BRIEFS, _IN_STORIES) if unpublished else (_IN_BRIEFS,)
    for alternatives in _ever_looser(terms):
        found = [Match(*row) for row in await _matching(pool, lineage, tables, alternatives)]
        if found := await _screened(pool, found, alternatives, screen) if screen else found:
            return found
    return []


def _ever_looser(terms: list[str]) -> Iterator[list[list[str]]]:
    if terms:
        yield [terms]
    if len(terms) > 1:
        yield [[term for term in terms if term != left] for left in terms]
    if len(terms) > 3:
        rarer = sorted(terms, key=len, reverse=True)[:6]
        yield [list(pair) for pair in combinations(rarer, 2)]


async def _screened(
    pool: Pool, found: list[Match], alternatives: list[list[str]], screen: Screen
) -> list[Match]:
    """A mixed story is found by its public words alone, or a search would reveal the others."""
    shown = await screen.unaffected(found, lambda match: match.story_id)
    for story_id in sorted({each.story_id for each in found} - {each.story_id for each in shown}):
        for date, told in await stories.told(pool, story_id, screen):
            title, said = told.title.raw, " ".join(claim.text.raw for claim in told.claims)
            terms = words.index_terms(f"{title} {said}")
            if any(set(wanted) <= set(terms) for wanted in alternatives):
                shown.append(
                    Match(story_id, title, date, told.change_type, told.publishers, True, terms)
                )
    return shown


def rank(query: str, found: Sequence[Match], weights: SearchSettings) -> Iterator[Result]:
    """Each story once, best first."""
    terms, newest = (
        words.terms(query),
        max((match.date for match in found), default=datetime.date.min),
    )
    scored = sorted(
        ((_score(match, terms, newest, weights), match) for match in found),
        key=lambda pair: -pair[0],
    )
    seen = set()
    for score, match in scored:
        if match.story_id not in seen:
            seen.add(match.story_id)
            yield Result(**match._asdict(), score=score)


async def _matching(
    pool: Pool, lineage: str, tables: Sequence[str], alternatives: Sequence[Sequence[str]]
) -> list[asyncpg.Record]:
    condition = " OR ".join(f"terms @> ${number}" for number in range(2, len(alternatives) + 2))
    newest = f"WHERE lineage = $1 AND ({condition}) ORDER BY edition_id DESC LIMIT {_MATCHES}"
    async with pool.acquire() as connection, connection.transaction():
        # A rare term wants the term index, and a common one wants a walk back from today.
        await connection.execute("SET LOCAL plan_cache_mode = force_custom_plan")
        return await connection.fetch(
            f"""
            SELECT (SELECT survivor_id FROM stories WHERE id = m.story_id),
                   m.title, b.date, m.change_type, m.publishers, m.in_brief, m.terms
            FROM ({" UNION ALL ".join(f"({table} {newest})" for table in tables)}) m
            JOIN briefs b USING (edition_id)
            """,
            lineage,
            *alternatives,
        )


def _score(
    match: Match, terms: frozenset[str], newest: datetime.date, weights: SearchSettings
) -> float:
    title = _terms_of_title(match.title)
    score: float = (
        2 * words.share(terms, frozenset(match.terms))
        + weights.title_weight * words.share(terms, title)
        + weights.brevity_weight * len(terms & title) / (len(title) or 1)
        + weights.brief_weight * match.in_brief
        + weights.coverage_weight * math.log2(max(match.publishers, 1))
        + weights.recency_weight * 0.5 ** ((newest - match.date).days / _HALF_LIFE_DAYS)
    )
    return round(score, 4)
