"""Scores what a curator decided in a lineage against a corpus's labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from signalforge_lab import scores
from signalforge_lab.corpus import Corpus
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.ledger import ChangeType

_WORST = 5


@dataclass(frozen=True)
class Decided:
    external_id: str
    title: str
    story_id: str | None
    change_type: str | None
    candidates: list[str]
    judge: str


class Mistake(BaseModel):
    kind: Literal["merged", "split"]
    pairs: int
    """Of items that were wrongly put together, or kept apart."""
    examples: list[str]
    """A headline from each part."""


class Report(BaseModel):
    items: int
    labelled: int
    judges: dict[str, int]
    precision: float | None
    recall: float | None
    f1: float | None
    false_merges: int
    """Stories that hold items of more than one labelled story."""
    candidate_recall: float | None
    changes: dict[str, dict[str, int]]
    """For each labelled change type, or stance on a rumour, the types that were found."""
    repeats_held_back: float | None
    developments_found: float | None
    tokens: int
    usd: float
    seconds: float
    mistakes: list[Mistake]


async def decisions(database: Database, lineage: str) -> list[Decided]:
    rows = await database.fetch(
        """
        SELECT * FROM (
            SELECT DISTINCT ON (i.id) i.external_id, v.title, p.story_id, l.change_type, d.judge, d.id,
                   ARRAY(
                       SELECT s.survivor_id FROM jsonb_to_recordset(d.candidates) AS c (story_id text)
                       JOIN stories s ON s.id = c.story_id
                   ) AS candidates
            FROM decisions d JOIN items i ON i.id = d.item_id JOIN item_versions v USING (item_id, version)
            LEFT JOIN placements p USING (item_id) LEFT JOIN ledger_entries l USING (item_id, version)
            WHERE d.lineage = $1 ORDER BY i.id, d.outcome = 'failed', d.id
        ) first ORDER BY id
        """,
        lineage,
    )
    return [Decided(**{name: value for name, value in row.items() if name != "id"}) for row in rows]


def report(
    corpus: Corpus, decided: Sequence[Decided], *, tokens: int, usd: float, seconds: float
) -> Report:
    by_item = scores.by_item(corpus, {each.external_id: each.story_id for each in decided})
    precision, recall, f1 = scores.b_cubed(by_item) if by_item else (None, None, None)
    found = {each.external_id: each.change_type or "NOISE" for each in decided}
    labels = {item: f"stance {stance}" for item, stance in corpus.stances.items()} | corpus.changes
    repeats, developments = change_rates(corpus.changes, found)
    mistakes = sorted(_mistakes(corpus, decided), key=lambda mistake: -mistake.pairs)
    merged, split = (
        [each for each in mistakes if each.kind == kind] for kind in ("merged", "split")
    )
    return Report(
        items=len(decided),
        labelled=len(corpus.stories),
        judges=Counter(each.judge for each in decided),
        precision=precision,
        recall=recall,
        f1=f1,
        false_merges=len(merged),
        candidate_recall=candidate_recall(corpus, decided),
        changes=confusion(labels, found),
        repeats_held_back=repeats,
        developments_found=developments,
        tokens=tokens,
        usd=usd,
        seconds=round(seconds, 1),
        mistakes=merged[:_WORST] + split[:_WORST],
    )


def confusion(labels: Mapping[str, str], found: Mapping[str, str]) -> dict[str, dict[str, int]]:
    table: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for item, label in labels.items():
        table[label][found[item]] += 1
    return {label: dict(counts) for label, counts in sorted(table.items())}


def change_rates(
    labels: Mapping[str, str], found: Mapping[str, str]
) -> tuple[float | None, float | None]:
    """The share of repeats that were held back, and of developments that were not."""
    held = {item: found[item] in (ChangeType.NO_MATERIAL_CHANGE, "NOISE") for item in labels}
    repeats = [
        held[item] for item, label in labels.items() if label == ChangeType.NO_MATERIAL_CHANGE
    ]
    opening = (ChangeType.NO_MATERIAL_CHANGE, ChangeType.NEW)
    developments = [not held[item] for item, label in labels.items() if label not in opening]
    return _share(repeats), _share(developments)


def candidate_recall(corpus: Corpus, decided: Sequence[Decided]) -> float | None:
    """Of the items whose story had begun, the share that had a part of it in view.

    In view means among its candidates, or joined: a model joins items on its own page unprompted.
    """
    begun: defaultdict[object, set[str | None]] = defaultdict(set)
    hits = []
    for each in decided:
        if label := _label(corpus, each):
            if parts := begun[label]:
                hits.append(bool(parts & {each.story_id, *each.candidates} - {None}))
            parts.add(each.story_id)
    return _share(hits)


def _label(corpus: Corpus, each: Decided) -> object:
    story = corpus.stories.get(each.external_id)
    return story and (story, corpus.dates[each.external_id] if corpus.within_day else None)


def _mistakes(corpus: Corpus, decided: Sequence[Decided]) -> Iterator[Mistake]:
    parts: defaultdict[tuple[object, object], list[Decided]] = defaultdict(list)
    for each in decided:
        if label := _label(corpus, each):
            day = corpus.dates[each.external_id] if corpus.within_day else None
            parts[(each.story_id or each.external_id, day), label].append(each)
    kinds: tuple[Literal["merged", "split"], ...] = ("merged", "split")
    for side, kind in enumerate(kinds):
        wholes = defaultdict(list)
        for key, items in parts.items():
            wholes[key[side]].append(items)
        for pieces in wholes.values():
            if len(pieces) > 1:
                sizes = [len(piece) for piece in pieces]
                pairs = (sum(sizes) ** 2 - sum(size**2 for size in sizes)) // 2
                largest = sorted(pieces, key=len, reverse=True)[:3]
                yield Mistake(
                    kind=kind, pairs=pairs, examples=[piece[0].title for piece in largest]
                )


def _share(outcomes: Sequence[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
