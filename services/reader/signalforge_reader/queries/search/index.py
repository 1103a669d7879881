"""The search tables, as far as one reader may see them."""

import datetime
import difflib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import asyncpg

from signalforge_reader.queries import stories
from signalforge_reader.queries.search.terms import Term
from signalforge_reader.screen import Screen
from signalforge_shared.database.connections import Pool, transaction

# So many matches of each kind are ranked together. Ranking all would make a common word slow.
WINDOW = 150
_WALKED_FOR_A_MATCH = 25  # documents
_COMPLETIONS = 3
_NEAR_WORDS = 20
_LIKENESS = 0.8  # by difflib's measure: one slip in a word of five letters

# How a document `d` meets the query, given the terms as $1 and the query as typed as $2.
_FIT = """
    ARRAY(SELECT d.lexemes @@ term FROM unnest($1::tsquery[]) term) AS found,
    (SELECT count(*) FILTER (WHERE title.lexemes @@ term) FROM unnest($1::tsquery[]) term) AS in_title,
    length(title.lexemes) AS title_length,
    d.lexemes @@ (SELECT phraseto_tsquery('english', search_spaced($2))) AS verbatim
"""
_TITLE = "LATERAL ts_filter(d.lexemes, '{a}') title (lexemes)"

# A window of the documents of lineage $3 that meet the tsquery $4, after the newest $5 that do.
_NEWEST_PUBLISHED = f"""
    SELECT * FROM search_documents WHERE lineage = $3 AND published AND lexemes @@ $4
    ORDER BY edition_id DESC, story_id DESC LIMIT {WINDOW} OFFSET $5
"""
# These are many. A short walk back from today fills the window for a common term, and the text
# index does for any other. Left to choose, the planner would walk the whole table for two common
# terms that never meet: adding zero to the order rules that out.
_NEWEST_UNPUBLISHED = f"""
    WITH walked AS MATERIALIZED (
        SELECT * FROM (
            SELECT * FROM search_documents WHERE lineage = $3 AND NOT published
            ORDER BY edition_id DESC, story_id DESC LIMIT ($5 + {WINDOW}) * {_WALKED_FOR_A_MATCH}
        ) recent
        WHERE lexemes @@ $4 ORDER BY edition_id DESC, story_id DESC LIMIT {WINDOW} OFFSET $5
    )
    SELECT * FROM walked WHERE (SELECT count(*) FROM walked) = {WINDOW}
    UNION ALL (
        SELECT * FROM search_documents
        WHERE lineage = $3 AND NOT published AND lexemes @@ $4
          AND (SELECT count(*) FROM walked) < {WINDOW}
        ORDER BY edition_id + 0 DESC, story_id DESC LIMIT {WINDOW} OFFSET $5
    )
"""


class Match(NamedTuple):
    """A story as it stood in one edition: as the brief told it, or else as it was ranked."""

    story_id: str
    listed_as: str
    """The id that it had in that edition, which a later merge does not change."""
    title: str
    date: datetime.date
    edition: int
    change_type: str
    publishers: int
    in_brief: bool
    found: list[bool]
    """For each term, whether the story has it."""
    in_title: int
    """How many of the terms its title has."""
    title_length: int
    verbatim: bool
    """It has the query's words in a row."""


class Window(NamedTuple):
    matches: list[Match]
    has_older: bool


@dataclass(frozen=True)
class Index:
    pool: Pool
    lineage: str
    unpublished: bool
    screen: Screen | None = None

    async def window(
        self, condition: str, query: str, terms: Sequence[Term], number: int = 0
    ) -> Window:
        """The newest documents that meet the tsquery `condition` or, by `number`, older ones."""
        newest = f"({_NEWEST_PUBLISHED})"
        if self.unpublished:
            newest += f" UNION ALL ({_NEWEST_UNPUBLISHED})"
        fit = ([term.tsquery for term in terms], query)
        rows = await self._fetch(
            f"""
            SELECT s.survivor_id AS story_id, d.story_id AS listed_as, b.date, b.edition,
                   d.published, {_FIT},
                   shown.title, shown.change_type, shown.publishers, shown.in_brief
            FROM ({newest}) d JOIN briefs b USING (edition_id)
            JOIN stories s ON s.id = d.story_id
            JOIN LATERAL (
                SELECT * FROM shown_stories WHERE (edition_id, story_id) = (d.edition_id, d.story_id)
                LIMIT 1
            ) shown ON true, {_TITLE}
            """,
            *(*fit, self.lineage, condition, number * WINDOW),
        )
        published = sum(row["published"] for row in rows)
        matches = [Match(*(row[field] for field in Match._fields)) for row in rows]
        return Window(
            await self._screened(matches, condition, fit),
            has_older=WINDOW in (published, len(rows) - published),
        )

    async def has(self, condition: str) -> bool:
        """Whether anything that this reader may see meets the tsquery."""
        if self.screen and self.screen.hides_newsletters:
            return bool((await self.window(condition, "", [])).matches)
        # Told that one row will do, the planner would walk the table for a word that is not there.
        rows = await self._fetch(
            """
            WITH met AS MATERIALIZED (
                SELECT FROM search_documents WHERE lineage = $1 AND (published OR $2) AND lexemes @@ $3
            )
            SELECT FROM met LIMIT 1
            """,
            *(self.lineage, self.unpublished, condition),
        )
        return bool(rows)

    async def completions(self, word: str) -> list[str]:
        """Known words that begin with this one. They may be words that this reader must not see."""
        rows = await self._fetch(
            """
            SELECT word FROM search_words WHERE lineage = $1 AND word ^@ lower(search_folded($2))
            ORDER BY length(word), word LIMIT $3
            """,
            *(self.lineage, word, _COMPLETIONS),
        )
        return [row["word"] for row in rows]

    async def respellings(self, word: str) -> list[str]:
        """Known words that are a slip away, the nearest first. These too may be unpublished."""
        rows = await self._fetch(
            """
            SELECT word FROM search_words WHERE lineage = $1 AND word % $2
            ORDER BY word <-> $2, word LIMIT $3
            """,
            *(self.lineage, word, _NEAR_WORDS),
        )
        near = [row["word"] for row in rows]
        return difflib.get_close_matches(word.lower(), near, cutoff=_LIKENESS)

    async def last_told(self, story_ids: Collection[str]) -> dict[str, tuple[datetime.date, str]]:
        """The date of each story's last card, and the id on that card."""
        rows = await self.pool.fetch(
            """
            SELECT DISTINCT ON (alias.survivor_id) alias.survivor_id, b.date, bs.story_id
            FROM stories alias JOIN brief_stories bs ON bs.story_id = alias.id
            JOIN briefs b ON b.edition_id = bs.edition_id
            WHERE alias.survivor_id = ANY($1) ORDER BY alias.survivor_id, b.edition_id DESC, bs.rank
            """,
            list(story_ids),
        )
        return {survivor_id: (date, card_id) for survivor_id, date, card_id in rows}

    async def _screened(
        self, matches: list[Match], condition: str, fit: tuple[list[str], str]
    ) -> list[Match]:
        """A mixed story is found by its public words alone, or a search would reveal the others."""
        if not self.screen:
            return matches
        shown = await self.screen.unaffected(matches, lambda match: match.story_id)
        for story_id in sorted({m.story_id for m in matches} - {m.story_id for m in shown}):
            for date, edition, card in await stories.told(self.pool, story_id, self.screen):
                said = [*(c.text.raw for c in card.claims), *(s.title.raw for s in card.sources)]
                row = await self.pool.fetchrow(
                    f"SELECT {_FIT} FROM search_vector($3, $4) d (lexemes), {_TITLE} WHERE d.lexemes @@ $5",
                    *(*fit, card.title.raw, " ".join(said), condition),
                )
                if row:
                    told = (card.title.raw, date, edition, card.change_type, card.publishers)
                    shown.append(Match(story_id, card.story_id, *told, in_brief=True, **row))
        return shown

    async def _fetch(self, statement: str, *arguments: Any) -> list[asyncpg.Record]:
        async with transaction(self.pool) as connection:
            # The best plan depends on how common the terms are.
            await connection.execute("SET LOCAL plan_cache_mode = force_custom_plan")
            return await connection.fetch(statement, *arguments)
