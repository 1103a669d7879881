"""A page of results. Matches are ranked a window at a time, the newest window first."""

from signalforge_reader.queries.paging import Page
from signalforge_reader.queries.search import forgiving, ranking, terms
from signalforge_reader.queries.search.index import Index, Match
from signalforge_reader.queries.search.ranking import Result
from signalforge_reader.screen import Screen
from signalforge_shared.config.search import SearchSettings
from signalforge_shared.database.connections import Pool
from signalforge_shared.untrusted import Untrusted, printable

_MOST_WINDOWS = 10


class Answer(Page[Result]):
    corrected: dict[str, list[Untrusted]] = {}
    """For each word that nothing has, the words that were looked for in its place."""
    cut_short: bool = False
    """This is the last page, although older stories match too."""


async def answer(
    index: Index, query: str, weights: SearchSettings, start: int, limit: int
) -> Answer:
    query = printable(query)
    if not (reading := await forgiving.read(index, query)):
        return Answer(results=[])
    end, window = start + limit, reading.newest
    ranked: dict[str, tuple[float, Match]] = {}
    for number in range(_MOST_WINDOWS):
        if number:
            window = await index.window(reading.condition, query, reading.terms, number)
        for score, match in ranking.scored(query, window.matches, weights):
            ranked.setdefault(match.story_id, (score, match))
        if len(ranked) > end or not window.has_older:
            break

    page = list(ranked.values())[start:end]
    told = await index.last_told([match.story_id for _, match in page if not match.in_brief])
    results = []
    for score, match in page:
        missing = list(map(Untrusted, terms.missing(query, reading.terms, match.found)))
        result = ranking.result(score, match, told.get(match.story_id))
        results.append(result.model_copy(update={"missing": missing}))
    return Answer(
        results=results,
        next=str(end) if len(ranked) > end else None,
        corrected={
            typed: list(map(Untrusted, words)) for typed, words in reading.corrected.items()
        },
        cut_short=len(ranked) <= end and window.has_older,
    )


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
    """The first results."""
    index = Index(pool, lineage, unpublished, screen)
    return (await answer(index, query, weights, 0, limit)).results


async def matches(
    pool: Pool, lineage: str, query: str, *, unpublished: bool, screen: Screen | None = None
) -> list[Match]:
    """The newest matches, unranked, so that `tune` can rank them under many weights."""
    reading = await forgiving.read(Index(pool, lineage, unpublished, screen), printable(query))
    return reading.newest.matches if reading else []
