"""A trend: a theme that more and more separate stories share."""

import datetime
from typing import Literal

from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted


class TrendStory(Record):
    story_id: str
    title: Untrusted
    url: str
    date: datetime.date


class Trend(Record):
    """A trend as it stood in one edition."""

    trend_id: str
    label: Untrusted
    state: Literal["emerging", "strengthening", "steady", "fading"]
    strength: float
    days: int
    publishers: int
    stories: tuple[TrendStory, ...]
