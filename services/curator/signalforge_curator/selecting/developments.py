"""Each development as it stands at the close, and whether there is anything of it to tell."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from signalforge_curator.selecting import publishers
from signalforge_curator.understanding import passages
from signalforge_shared.domain.drafts import LOCAL_JUDGE
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType, LedgerEntry

_CARRY_EDITIONS = 3
_SURGE = 2  # publishers, and at least as many as it had


@dataclass(frozen=True)
class Member:
    """One item of a development, with its ledger entry."""

    entry: LedgerEntry
    item: Item
    development_id: str
    reports: bool
    told_in: int | None
    """The last edition whose brief told the development."""


@dataclass(frozen=True)
class History:
    """What the editions before this one mean for it."""

    current: frozenset[int]
    """This one, and those that failed since the last brief."""
    oldest_carried: int
    """An untold development from before this edition is stale."""

    @classmethod
    def of(cls, edition_id: int, earlier: Sequence[tuple[int, bool]]) -> Self:
        """`earlier` has each edition and whether it was published, the newest first."""
        published = [each for each, has_brief in earlier if has_brief]
        failed = [each for each, _ in earlier if each > max(published, default=0)]
        current = frozenset([edition_id, *failed])
        return cls(current, min([*published[:_CARRY_EDITIONS], *current]))

    @property
    def follows_a_failure(self) -> bool:
        return len(self.current) > 1


@dataclass(frozen=True, eq=False)
class Development:
    id: str
    story_id: str
    members: list[Member]
    """Oldest first."""
    history: History

    @cached_property
    def entry(self) -> LedgerEntry | None:
        """The entry that records it. The user can retype that as no change, or another as one."""
        entries = (member.entry for member in reversed(self.members))
        return next((e for e in entries if e.change_type != ChangeType.NO_MATERIAL_CHANGE), None)

    @cached_property
    def reports(self) -> list[Item]:
        return _in_order(m for m in self.members if m.reports or m.entry is self.entry)

    @cached_property
    def independent(self) -> list[str]:
        return publishers.independent(self.reports)

    @property
    def judged_locally(self) -> bool:
        return bool(self.entry and self.entry.judge == LOCAL_JUDGE)

    @property
    def carried(self) -> bool:
        """It began before the last brief."""
        return bool(self.entry and self.entry.edition_id not in self.history.current)

    @property
    def was_passed_over(self) -> bool:
        return bool(self.entry) and not self.members[0].told_in

    def is_untold(self, story_told_in: int | None) -> bool:
        """Whether this edition may tell it.

        One that a brief passed over needs a further publisher to take it up, and a surge of them
        if it is old or its story was told beside it. It is never told after a later state.
        """
        if not self.entry:
            return False
        # The part that the user has split from a told development is in a story that was never told.
        if story_told_in and (self.members[0].told_in or 0) >= self.entry.edition_id:
            return False
        if not self.carried:
            return True
        began, current = self.entry.edition_id, self.history.current
        if began < (story_told_in or 0):
            return False
        earlier = (m for m in self.members if m.reports and m.entry.edition_id not in current)
        before = len(publishers.independent(_in_order(earlier)))
        is_stale = began < self.history.oldest_carried or began == story_told_in
        return len(self.independent) - before >= (max(_SURGE, before) if is_stale else 1)


def gather(members: Iterable[Member], history: History) -> list[Development]:
    """A development that the user has split between two stories counts as one in each."""
    grouped = defaultdict(list)
    for member in members:
        grouped[member.development_id, member.entry.story_id].append(member)
    return [Development(*key, own, history) for key, own in grouped.items()]


def _in_order(members: Iterable[Member]) -> list[Item]:
    items = {member.item.id: member.item for member in members}
    return sorted(items.values(), key=passages.by_own_account)
