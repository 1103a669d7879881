"""What a 50 KB item costs, from the bytes that bring it until it is committed with its facts.

python -m signalforge_lab.benchmarks.intake CORPORA
"""

import html
import itertools
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import httpx

from signalforge import stack
from signalforge_collector import replay_file
from signalforge_collector.entries import Entry
from signalforge_collector.feeds import documents, tidying
from signalforge_collector.intake import storage
from signalforge_collector.web.replies import Reply
from signalforge_lab import tables
from signalforge_lab.benchmarks import homes
from signalforge_lab.stand_ins import news
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.database.connections import Pool, transaction
from signalforge_shared.store import lineages
from signalforge_shared.text import statements

_BYTES, _ITEMS, _RUNS = 50_000, 20, 5
_CORPORA = {"English": "week-tech.jsonl", "Chinese": "days-zh.jsonl"}


def long_texts(corpus: Path) -> Iterator[str]:
    """Real sentences of news, one to a paragraph. Openings have more numbers than whole articles."""
    said = (statements.of("", entry.text.raw) for entry in replay_file.read(corpus))
    lines = itertools.cycle([sentence.text for each in said for sentence in each])
    while True:
        text = bytearray()
        while len(text) < _BYTES:
            text += f"{next(lines)}\n".encode()
        yield text.decode()


def as_feed(texts: Sequence[str]) -> Callable[[], list[Entry]]:
    body = news.rss(
        {
            "title": f"A long read, number {number}",
            "link": f"https://paper.example/{number}",
            "description": "".join(
                f"<p>{html.escape(line, False)}</p>" for line in text.split("\n")
            ),
        }
        for number, text in enumerate(texts)
    )
    reply = Reply(200, httpx.Headers(), body.encode(), "https://paper.example/feed")
    return lambda: tidying.entries_of(documents.read(reply))


def as_replay(home: TrialHome, texts: Sequence[str]) -> Callable[[], list[Entry]]:
    lines = (
        {"id": number, "published": "2030-01-01", "title": "A long read", "text": text}
        for number, text in enumerate(texts)
    )
    return partial(replay_file.read, home.write_lines("long.jsonl", lines))


async def cost(pool: Pool, name: str, read: Callable[[], list[Entry]]) -> list[str]:
    """The median milliseconds an item: by the clock, and of this process's CPU."""
    runs = []
    for run in range(_RUNS):
        await lineages.create(pool, lineage := f"{name}-{run}".lower())
        began, cpu = time.monotonic(), time.process_time()
        async with transaction(pool) as connection:
            plan = await storage.store(connection, lineage, "benchmark", read())
        runs.append((time.monotonic() - began, time.process_time() - cpu))
        assert len(plan.new) == _ITEMS
    return [f"{1000 * statistics.median(each) / _ITEMS:.1f} ms" for each in zip(*runs, strict=True)]


async def measure(home: TrialHome, corpora: Path) -> None:
    rows = []
    async with stack.open_stack(home.home) as running:
        for language, file in _CORPORA.items():
            texts = [*itertools.islice(long_texts(corpora / file), _ITEMS)]
            for way, read in (("feed", as_feed(texts)), ("replay", as_replay(home, texts))):
                rows.append([language, way, *await cost(running.pool, f"{language}-{way}", read)])
    print(tables.table(["Text", "By", "Time an item", "CPU"], rows))


if __name__ == "__main__":
    with homes.temporary() as trial:
        stack.run(measure(trial, Path(sys.argv[1])))
