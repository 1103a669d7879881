"""A fact: a number with its unit, time and source."""

from decimal import Decimal

from pydantic import AwareDatetime

from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted


class Fact(Record):
    id: str
    item_id: str
    version: int
    value: Decimal
    unit: str
    text: Untrusted
    """The number as a brief shows it, such as "$4.3 billion"."""
    time: AwareDatetime
    source: str
    """The item's publisher, or the data source."""
    span: tuple[int, int] | None = None
    """Where it stands in the item's wording. None if a data source stated it apart from that."""
    series: str | None = None
    """Names a tracked number, whose readings continue one story."""
