"""Invented feeds and invented days of news."""

import datetime
import random
from collections.abc import Iterable, Iterator
from typing import Any
from xml.sax.saxutils import escape

_SYLLABLES = [
    start + vowel + end for start in "bdfgklmnprstvz" for vowel in "aeiou" for end in ("", "n", "r")
]
_EVENTS = (
    "{Who} recalls {what} after fault found at {Where} plant",
    "{Who} buys maker of {what} in {Where}",
    "Court in {Where} fines {Who} over {what}",
    "{Who} launches {what} in {Where}",
    "Workers at {Who} strike in {Where} over {what}",
)
RECURRING = "Orbex rocket carries relay satellites to orbit"


def rss(entries: Iterable[dict[str, str]], title: str = "A feed") -> str:
    """Each entry's keys are RSS elements."""
    items = (
        "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in entry.items())
        for entry in entries
    )
    listed = "".join(f"<item>{item}</item>" for item in items)
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>{title}</title>{listed}</channel></rss>'


def days(count: int, items_a_day: int, *, seed: int = 0) -> Iterator[dict[str, Any]]:
    """Lines of a replay file. Each tenth day has another launch of the same rocket."""
    chance = random.Random(seed)

    def word() -> str:
        return "".join(chance.choices(_SYLLABLES, k=3))

    vocabulary = [word() for _ in range(5000)]
    for day in range(count):
        date, made = datetime.date(2030, 1, 1) + datetime.timedelta(days=day), 0
        while made < items_a_day:
            story = f"{day}-{made}"
            title = chance.choice(_EVENTS).format(
                Who=word().title(), Where=word().title(), what=f"{word()} {word()}"
            )
            detail = " ".join(chance.choices(vocabulary, k=12))
            if not made and day % 10 == 0:
                title, story = f"{RECURRING} on flight {day + 11}", f"launch-{day}"
                detail = f"{day + 20} satellites for {word().title()} left the pad on {date:%A}"
            for _ in range(
                3
                if story.startswith("launch")
                else min(chance.choice((1, 1, 1, 2, 4)), items_a_day - made)
            ):
                made += 1
                own = " ".join(chance.choices(vocabulary, k=8))
                yield {
                    "id": f"{day}-{made}",
                    "published": f"{date}T12:00:00Z",
                    "url": f"https://outlet{chance.randrange(60)}.example/{day}/{made}",
                    "title": title,
                    "text": f"The report names {own}. It says {detail}.",
                    "story": story,
                }


def flood(count: int) -> Iterator[dict[str, Any]]:
    """Lines of a replay file: one wire report, as many outlets reword it a little."""
    chance = random.Random(0)
    for number in range(count):
        hits = chance.choice(("strikes", "hits", "shakes", "rocks"))
        quake = chance.choice(("Earthquake", "Strong earthquake", "Powerful quake"))
        who = chance.choice(("officials", "rescuers", "the authorities", "police"))
        yield {
            "id": f"flood-{number}",
            "published": "2030-01-01T12:00:00Z",
            "url": f"https://outlet{number}.example/quake",
            "title": f"{quake} {hits} Veldmark coast, killing 12 people",
            "text": f"An earthquake near Tornby killed 12 people on Monday, {who} said.",
        }
