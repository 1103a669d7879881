"""Search over briefs and stories. Terms are word stems, and pairs of Chinese characters."""

import datetime
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

import asyncpg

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
    pool: Pool, lineage: str, query: str, weights: SearchSettings, limit: int, *, unpublished: bool
) -> list[Result]:
    found = await matches(pool, lineage, query, unpublished=unpublished)
    return list(islice(rank(query, found, weights), limit))


async def matches(pool: Pool, lineage: str, query: str, *, unpublished: bool) -> list[Match]:
    """If none has every term, those that lack one will do, and then those that have two."""
    terms = sorted(words.terms(query))[:_MOST_TERMS]
    tables = (_IN_BRIEFS, _IN_STORIES) if unpublished else (_IN_BRIEFS,)
    rows = await _matching(pool, lineage, tables, [terms]) if terms else []
    if not rows and len(terms) > 1:
        lacking = [[term for term in terms if term != left] for left in terms]
        rows = await _matching(pool, lineage, tables, lacking)
    if not rows and len(terms) > 3:
        rarer = sorted(terms, key=len, reverse=True)[:6]
        rows = await _matching(
            pool, lineage, tables, [list(pair) for pair in combinations(rarer, 2)]
        )
    return [Match(*row) for row in rows]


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
