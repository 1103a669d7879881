"""The health of a source."""

import datetime
from typing import Literal, Self

from pydantic import AwareDatetime

from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

SourceState = Literal["waiting", "ok", "silent", "failing", "disabled"]

_SHORTEST_SILENCE = datetime.timedelta(days=4)  # a long weekend is not one
_GAPS_IN_A_SILENCE = 5
_VISITS_FOR_A_RHYTHM = 4


class SourceHealth(Record):
    id: str
    kind: str
    name: Untrusted
    state: SourceState
    error: Untrusted | None
    """What is wrong. A source that works in part is `ok` and has one."""
    last_try_at: AwareDatetime | None
    last_success_at: AwareDatetime | None
    last_item_at: AwareDatetime | None
    next_try_at: AwareDatetime
    items: int
    dropped: dict[str, int]
    """The entries that did not become items, by reason."""
    label: Untrusted | None = None
    """What the watchlist knows it by, unless the user named it: for a feed, its host and path."""

    def without_address(self) -> Self:
        """A path may hold a token, so a feed that has no title yet goes by its host alone."""
        host = self.name.raw.partition("/")[0]
        is_address = self.name == self.label and " " not in host
        name = Untrusted(host) if is_address else self.name
        return self.model_copy(update={"name": name, "label": None})


def has_fallen_silent(
    first: datetime.datetime | None,
    last: datetime.datetime | None,
    fruitful_visits: int,
    now: datetime.datetime,
) -> bool:
    """Whether a source has had nothing new for much longer than is usual for it."""
    if not first or not last or fruitful_visits < _VISITS_FOR_A_RHYTHM:
        return False
    usual_gap = (last - first) / (fruitful_visits - 1)
    return now - last > max(_SHORTEST_SILENCE, _GAPS_IN_A_SILENCE * usual_gap)
