"""An edition: the items that arrived between two closes, on their way to one brief."""

import datetime
from typing import Literal

from pydantic import AwareDatetime

from signalforge_shared.domain.record import Record

EditionState = Literal["open", "sealed", "frozen", "published", "failed"]


class Edition(Record):
    id: int
    lineage: str
    state: EditionState
    opened_at: AwareDatetime
    close_requested_at: AwareDatetime | None
    sealed_at: AwareDatetime | None
    date: datetime.date | None
    failure: str | None

    @property
    def finished(self) -> bool:
        return self.state in ("published", "failed")
