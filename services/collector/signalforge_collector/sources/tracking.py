"""A number that is read again and again, and whether its latest move is news."""

from decimal import Decimal

from pydantic import AwareDatetime, BaseModel

from signalforge_collector.entries import Reading


class Tracked(BaseModel):
    """The last reading that was news. Small moves add up against it."""

    value: Decimal
    time: AwareDatetime

    def is_near(self, value: Decimal, min_move: float) -> bool:
        move = abs(value - self.value)
        return not move or move * 100 < abs(self.value) * Decimal(str(min_move))

    def as_earlier(self, latest: Reading, text: str) -> Reading:
        return latest.model_copy(update={"value": self.value, "time": self.time, "text": text})

    def verb(self, value: Decimal) -> str:
        return "rose to" if value > self.value else "fell to" if value < self.value else "stayed at"


def in_digits(value: Decimal) -> str:
    """Without trailing zeros, with which some services pad every number."""
    return f"{value.normalize():,f}"
