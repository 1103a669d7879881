"""A week's labels: the events that its items report, one line each.

    key | thread | grade | type | what happened | items that report it | items only about it

A key may come again with more items, and its other fields may then be empty.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from signalforge_shared.config import loading
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.errors import BadInputError

NOTABLE, MAJOR = 2, 3

_FIELDS = 7
_GRADES = ("1", "2", "3")


@dataclass(eq=False)
class Event:
    """One development, as a labeller saw it."""

    thread: str
    """The affair that it is part of."""
    grade: int
    change_type: ChangeType
    text: str
    reports: list[str] = field(default_factory=list)
    about: list[str] = field(default_factory=list)


def read(path: Path) -> list[Event]:
    events: dict[str, Event] = {}
    for number, line in enumerate(loading.read_text(path).splitlines(), 1):
        try:
            if line.strip():
                _add(line, events)
        except ValueError as error:
            raise BadInputError(f"{path}, line {number}: {error}.") from None
    if not events:
        raise BadInputError(f"{path} holds no events.")
    return list(events.values())


def read_for(path: Path, item_ids: Container[str]) -> list[Event]:
    """The labels of another week would score every brief as filler, so they are refused."""
    events = read(path)
    if not any(item in item_ids for event in events for item in event.reports):
        raise BadInputError(f"{path} names no item of the replay file. Is it another week's?")
    return events


def _add(line: str, events: dict[str, Event]) -> None:
    fields = [each.strip() for each in line.removeprefix("\ufeff").split("|")]
    if len(fields) < _FIELDS - 1 or any(fields[_FIELDS:]):
        raise ValueError(
            "it should be `key | thread | grade | type | what happened | reports | items about it`"
        )
    key, thread, grade, change_type, text, reports, about = [*fields, ""][:_FIELDS]
    if key not in events:
        if grade not in _GRADES:
            raise ValueError(f"the grade should be 1, 2 or 3, not {grade[:20]!r}")
        if change_type.upper() not in ChangeType.__members__:
            raise ValueError(f"{change_type[:20]!r} is not a change type")
        affair = key if thread in ("-", "") else thread
        events[key] = Event(affair, int(grade), ChangeType(change_type.upper()), text)
    events[key].reports += reports.split()
    events[key].about += about.split()
