"""Scores the brief's settings on labelled weeks, by the figures of `eval --events`."""

import hashlib
import json
import pickle
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from signalforge import exports, scratch, stack
from signalforge.home import Home
from signalforge_lab import brief_scores, events
from signalforge_lab.brief_scores import Shown
from signalforge_lab.corpus import Corpus
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.errors import BadInputError

TUNING, HOLDOUT = "weeks", "holdout"

# The number is the sum of these figures, each with its sign.
SIGNS = {"worth_reading": 1, "majors_told": 1, "filler": -1, "repeats": -1, "stray_sources": -1}

_HELD_OUT = 3  # one week in this many

Days = dict[str, Counter[str]]
"""What each day's brief added to its week's tally."""


def labels_of(week: Path) -> Path:
    return week.with_suffix(".events.txt")


def check(weeks: Sequence[Path]) -> None:
    if len({week.resolve() for week in weeks}) < max(len(weeks), 2):
        raise BadInputError(
            "brief needs two different weeks or more, so that one can be held out. Give each as "
            "--labels WEEK.jsonl, with its events beside it in WEEK.events.txt."
        )
    for week in weeks:
        dates = Corpus.read(week).dates
        if not labels_of(week).is_file():
            raise BadInputError(f"The events of {week} must lie beside it, in {labels_of(week)}.")
        events.read_for(labels_of(week), dates)


def copy_into(folder: Path, weeks: Sequence[Path]) -> None:
    """The last week is held out, and so is every third one before it."""
    for place, week in enumerate(weeks, 1):
        part = folder / (TUNING if (len(weeks) - place) % _HELD_OUT else HOLDOUT)
        part.mkdir(exist_ok=True)
        copy = Path(shutil.copyfile(week, part / f"{place}.jsonl"))
        shutil.copyfile(labels_of(week), labels_of(copy))


def days_of(folder: Path, settings: Mapping[str, Any], cache: Path) -> Days:
    """A replay takes minutes and always gives the same briefs, so each is made once."""
    days: Days = {}
    for week in sorted(folder.glob("*.jsonl")):
        key = hashlib.sha256(json.dumps([str(week), settings], sort_keys=True).encode())
        if not (file := cache / key.hexdigest()).exists():
            corpus = Corpus.read(week)
            briefs = stack.run(_replay(corpus, settings))
            file.write_bytes(pickle.dumps(by_day(briefs, events.read(labels_of(week)), corpus)))
        days |= pickle.loads(file.read_bytes())
    return days


def by_day(briefs: Sequence[Brief], listed: Sequence[events.Event], corpus: Corpus) -> Days:
    items = {e.external_id: (e.url, corpus.dates[e.external_id]) for e in corpus.entries}
    days: Days = {}
    before: Counter[str] = Counter()
    for count, brief in enumerate(briefs, 1):
        shown = (story for each in briefs[:count] for story in Shown.of(each))
        tally = brief_scores.score(shown, count, listed, items).tally
        days[f"week {corpus.name}, {brief.date}"], before = tally - before, tally
    return days


def total(days: Days) -> Counter[str]:
    return sum(days.values(), Counter())


def cases(before: Days, after: Days) -> list[tuple[str, float]]:
    """Each day's part in the number, scaled so that their mean is the number.

    A day keeps the part that it had `before`, and is credited only with its own changes. Otherwise a
    day whose brief is the same would win or lose whenever other days changed the week's totals.
    """
    was, now = total(before), total(after)

    def part(name: str, day: str) -> float:
        top, bottom = brief_scores.SHARES[name]
        if not now[bottom]:
            return 0
        old, new = before.get(day, Counter()), after[day]
        old_whole = was[bottom] or 1
        gain = new[top] - old[top] - (new[bottom] - old[bottom]) * was[top] / old_whole
        return old[top] / old_whole + gain / now[bottom]

    return [
        (day, len(after) * sum(sign * part(name, day) for name, sign in SIGNS.items()))
        for day in after
    ]


def objection(before: Days, after: Days) -> str | None:
    """The guard. A shorter brief is more worth reading, but not at the price of a major event."""
    was, now = total(before)["majors_in_time"], total(after)["majors_in_time"]
    return f"Major events told in time fell from {was} to {now}." if now < was else None


async def _replay(corpus: Corpus, settings: Mapping[str, Any]) -> list[Brief]:
    async with (
        stack.open_stack(Home.locate(), stack.PIPELINE) as running,
        scratch.replayed(running, corpus, {**settings, "models": []}) as lineage,
    ):
        exported = exports.lines(running.pool, exports.Kind.BRIEFS, lineage)
        return [Brief.model_validate_json(line) async for line in exported]
