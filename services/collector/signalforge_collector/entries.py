"""What a source hands over, before it is stored as an item."""

from decimal import Decimal

from pydantic import AwareDatetime

from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted


class Reading(Record):
    """A number that the source gave as data."""

    value: Decimal
    unit: str
    text: str
    """How it is shown. Where the entry's words have this text, they cite this reading."""
    time: AwareDatetime
    source: str
    series: str | None = None


class Wording(Record):
    url: str
    title: Untrusted
    text: Untrusted


class Entry(Record):
    external_id: str = ""
    url: str = ""
    title: Untrusted = Untrusted()
    text: Untrusted = Untrusted()
    published: AwareDatetime | None = None
    lang: str | None = None
    outlet: str = ""
    """Who the entry says published it, as a name or an address."""
    discussions: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()
    series: str | None = None
    routine: bool = False
    firsthand: bool = False
    secondhand: bool = False
    """Somebody shared the link under their own words, as on Hacker News."""
    exact_id: bool = False
    """Only `external_id` says whether two entries are the same."""
    complete: bool = False
    """The linked page would add nothing, so it is not fetched."""
    served: Wording | None = None
    """As the source had it, if it was tidied. A change in the tidying is then not an edit."""
