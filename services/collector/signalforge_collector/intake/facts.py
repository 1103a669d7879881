"""An item's facts: the numbers in its words, and those that its source gave as data."""

from collections.abc import Sequence

from signalforge_collector.entries import Reading
from signalforge_shared import ids
from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.items import Item
from signalforge_shared.text import statements
from signalforge_shared.untrusted import Untrusted


def of(item: Item, readings: Sequence[Reading] = ()) -> list[Fact]:
    facts: list[Fact] = []
    unplaced = dict.fromkeys(readings)
    for quantity in statements.quantities_in(item.wording.raw):
        alike = [reading for reading in readings if reading.text == quantity.text]
        reading = next((each for each in alike if each in unplaced), alike[0] if alike else None)
        if reading:
            unplaced.pop(reading, None)
        else:
            reading = Reading(
                value=quantity.value,
                unit=quantity.unit,
                text=quantity.text,
                time=item.published,
                source=item.publisher,
            )
        facts.append(_fact(item, len(facts), reading, (quantity.start, quantity.end)))
    return facts + [
        _fact(item, place, each, None) for place, each in enumerate(unplaced, len(facts))
    ]


def _fact(item: Item, place: int, reading: Reading, span: tuple[int, int] | None) -> Fact:
    return Fact(
        id=ids.derive("f", item.id, item.version, place),
        item_id=item.id,
        version=item.version,
        value=reading.value,
        unit=Untrusted(reading.unit).raw,
        text=Untrusted(reading.text),
        time=reading.time,
        source=reading.source,
        span=span,
        series=reading.series,
    )
