"""A labelled file. Only evaluation and training read the labels."""

import datetime
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from signalforge_collector import replay_file
from signalforge_collector.entries import Entry
from signalforge_collector.intake import marks, plan
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.errors import BadInputError


@dataclass(frozen=True)
class Corpus:
    name: str
    entries: list[Entry]
    stories: dict[str, str]
    """The story of each labelled item, by the item's id in the file."""
    changes: dict[str, ChangeType]
    """What an item changed in its story, where that is labelled."""
    stances: dict[str, str]
    """Whether an item is for a rumour, against it or only observing it, where that is labelled."""
    within_day: bool = False
    """The labels say nothing of whether stories on different days are the same."""

    @classmethod
    def read(cls, path: Path, *, within_day: bool = False) -> Self:
        stories, changes, stances = {}, {}, {}
        for number, record in replay_file.records(path):
            if record.get("stance"):
                stances[str(record["id"]).strip()] = str(record["stance"])
            if record.get("story") not in (None, ""):
                stories[str(record["id"]).strip()] = str(record["story"])
            if change := record.get("change_type"):
                if str(change) not in ChangeType.__members__:
                    raise BadInputError(f"{path}, line {number}: {change!r} is not a change type.")
                changes[str(record["id"]).strip()] = ChangeType(change)
        return cls(path.stem, replay_file.read(path), stories, changes, stances, within_day)

    @cached_property
    def dates(self) -> dict[str, datetime.date]:
        days = replay_file.by_date(self.entries)
        return {entry.external_id: date for date in reversed(days) for entry in days[date]}

    def editions(self) -> list[list[Item]]:
        """Each date's items as a replay stores them, but with the file's own ids."""
        editions = []
        for date, entries in replay_file.by_date(self.entries).items():
            now = replay_file.clock_of(date)
            planned = plan.Plan("", replay_file.SOURCE_ID, now, None, sighted={}, stored={})
            planned.take(marks.mark(replay_file.SOURCE_ID, plan.usable(entries, Counter())))
            stored = planned.new.values()
            editions.append(
                [each.item.model_copy(update={"id": each.external_id}) for each in stored]
            )
        return editions
