"""Dated items in JSON Lines, as `replay`, `eval` and `train` read them."""

import datetime
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.feeds import dates
from signalforge_shared import addresses
from signalforge_shared.config import loading
from signalforge_shared.errors import BadInputError

SOURCE_ID = "replay"

_SHOWN = 5
_LINES_A_STEP = 100
_AMBIGUOUS_DATE = re.compile(r"\d\d?[-/]\d\d?[-/]")  # 01/02/2024 could be either of two days


def records(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. Raises at the end if any line is not an item."""
    problems = []
    # Not splitlines(), which also splits at characters that JSON allows inside a string.
    for number, line in enumerate(loading.read_text(path).split("\n"), 1):
        if line := line.strip().removeprefix("\ufeff"):
            try:
                yield number, _checked(line)
            except ValueError as error:
                problems.append(f"{path}, line {number}: {error}.")
    if problems:
        more = [f"And {len(problems) - _SHOWN:,} more lines."] * (len(problems) > _SHOWN)
        raise BadInputError("\n".join([*problems[:_SHOWN], *more, "Nothing was stored."]))


def read(path: Path, reached: Callable[[int], None] = lambda line: None) -> list[Entry]:
    """`reached` is told the number of every hundredth line."""
    entries = []
    for number, record in records(path):
        entries.append(_entry(record))
        if not number % _LINES_A_STEP:
            reached(number)
    if not entries:
        raise BadInputError(f"{path} holds no items.")
    return entries


def by_date(entries: Sequence[Entry]) -> dict[datetime.date, list[Entry]]:
    """By UTC date, in the order of their times."""
    days = defaultdict(list)
    dated = [(entry.published, entry) for entry in entries if entry.published]
    for published, entry in sorted(dated, key=lambda pair: pair[0]):
        days[published.date()].append(entry)
    return dict(days)


def clock_of(date: datetime.date) -> datetime.datetime:
    """The time at which a replay sees a date's items and closes its edition."""
    return datetime.datetime.combine(date, datetime.time(23, 59, 59), datetime.UTC)


def _entry(record: dict[str, Any]) -> Entry:
    """Only these fields are read, so a label in the file cannot reach a judge."""
    return Entry(
        external_id=str(record["id"]).strip(),
        url=addresses.clean(record.get("url") or ""),
        title=markup.title(record.get("title") or ""),
        text=markup.from_unknown(record.get("text") or ""),
        published=dates.read(record["published"]),
        lang=record.get("lang"),
        outlet=record.get("source") or "",
        exact_id=True,
    )


def _checked(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON ({error.msg} at column {error.colno})") from None
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(record, dict):
        raise ValueError("each line should be one JSON object")
    if type(record.get("id")) not in (str, int) or not markup.plain(str(record["id"])):
        raise ValueError('it needs an "id"')
    for name in ("published", "url", "title", "text", "source", "lang"):
        if not isinstance(record.get(name), str | None):
            raise ValueError(f'"{name}" should be a string')
    written = (record.get("published") or "").strip()
    if not dates.read(written) or _AMBIGUOUS_DATE.match(written):
        raise ValueError(
            f'"published" should be a date such as 2025-03-01T09:30:00Z, not {written[:40]!r}'
        )
    if not (
        markup.title(record.get("title") or "") or markup.from_unknown(record.get("text") or "")
    ):
        raise ValueError('it needs a "title" or a "text"')
    return record
