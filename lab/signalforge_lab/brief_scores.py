"""Scores a run of briefs as their reader meets them, against a week's labelled events."""

import datetime
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel

from signalforge_lab.corpus import Corpus
from signalforge_lab.events import MAJOR, NOTABLE, Event
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.domain.ledger import ChangeType

Verdict = Literal["good", "minor", "repeat", "filler"]

_QUIET_TYPES = (ChangeType.NEW, ChangeType.UPDATE, ChangeType.NO_MATERIAL_CHANGE)
_NAMING_PARAMETERS = ("p", "v", "id")
_IN_TIME = datetime.timedelta(days=1)

# Each figure's part and whole in a tally.
SHARES = {
    "majors_told": ("majors_in_time", "majors"),
    "worth_reading": ("good", "stories"),
    "must_know_worth_it": ("must_know_good", "must_know"),
    "repeats": ("repeat", "stories"),
    "filler": ("filler", "stories"),
    "stray_sources": ("stray", "sources"),
    "loud_types_right": ("loud_right", "loud"),
    "loud_types_found": ("turns_found", "turns"),
    "stories_a_day": ("stories", "briefs"),
}


@dataclass(frozen=True)
class Shown:
    """What is scored of one story in one brief."""

    date: datetime.date
    title: str
    change_type: ChangeType
    must_know: bool
    cited: Sequence[str]
    """The addresses behind its headline, and then its "changed" claims."""
    sources: Sequence[str]

    @classmethod
    def of(cls, brief: Brief) -> list[Self]:
        return [
            cls(
                brief.date,
                story.title.raw,
                story.change_type,
                story.must_know,
                [story.headline.url, *(c.url for c in story.claims if c.kind == "changed")],
                [source.url for source in story.sources],
            )
            for story in brief.stories
        ]


class Judged(BaseModel):
    date: datetime.date
    title: str
    verdict: Verdict


@dataclass(frozen=True)
class Score:
    tally: Counter[str]
    """The tallies of several weeks can be added."""
    stories: list[Judged]
    missed: list[str]
    """The major events that were not told in time."""


class BriefReport(BaseModel):
    majors_told: float
    worth_reading: float
    must_know_worth_it: float
    repeats: float
    filler: float
    stray_sources: float
    loud_types_right: float
    loud_types_found: float
    stories_a_day: float
    stories: list[Judged]
    missed: list[str]


def report(briefs: Sequence[Brief], events: Sequence[Event], corpus: Corpus) -> BriefReport:
    items = {e.external_id: (e.url, corpus.dates[e.external_id]) for e in corpus.entries}
    scored = score((s for brief in briefs for s in Shown.of(brief)), len(briefs), events, items)
    return BriefReport(**figures(scored.tally), stories=scored.stories, missed=scored.missed)


def figures(tally: Mapping[str, int]) -> dict[str, float]:
    """docs/evaluation.md says what each means. A share of nothing is 0."""
    return {
        name: tally.get(part, 0) / tally[whole] if tally.get(whole) else 0.0
        for name, (part, whole) in SHARES.items()
    }


def score(
    shown: Iterable[Shown],
    briefs: int,
    events: Sequence[Event],
    items: Mapping[str, tuple[str, datetime.date]],
) -> Score:
    """`shown` is in the order of reading, and `items` has each item's address and date by its id."""
    reading = _Reading(events, {i: _page(url) for i, (url, _) in items.items()})
    judged = [Judged(date=s.date, title=s.title, verdict=reading.read(s)) for s in shown]
    missed = []
    for event in events:
        if event.grade == MAJOR and (dates := [items[i][1] for i in event.reports if i in items]):
            told = reading.told.get(event)
            in_time = told is not None and told - min(dates) <= _IN_TIME
            reading.tally.update(majors=1, majors_in_time=in_time)
            missed += [] if in_time else [f"{min(dates)} {event.text}"]
    reading.tally["briefs"] = briefs
    return Score(reading.tally, judged, missed)


def _page(url: str) -> str:
    """Two addresses are one item if they are one page to the scorer that the weeks come with."""
    parts = urlsplit(url)
    named = "&".join(f"{k}={v}" for k, v in parse_qsl(parts.query) if k in _NAMING_PARAMETERS)
    return f"{parts.netloc.removeprefix('www.')}{parts.path.rstrip('/')}?{named}".lower()


class _Reading:
    """One reader going through the briefs, who remembers what they have been told."""

    def __init__(self, events: Sequence[Event], address_of: Mapping[str, str]) -> None:
        self._event_at = {address_of[i]: e for e in events for i in e.reports if i in address_of}
        self._thread_at = {
            address_of[i]: e.thread for e in events for i in e.about + e.reports if i in address_of
        }
        self.told: dict[Event, datetime.date] = {}
        self.tally: Counter[str] = Counter()

    def read(self, story: Shown) -> Verdict:
        cited = [_page(url) for url in story.cited]
        events = [self._event_at[address] for address in cited if address in self._event_at]
        news = [event for event in events if event not in self.told]
        verdict: Verdict = "minor" if news else "repeat" if events else "filler"
        if any(event.grade >= NOTABLE for event in news):
            verdict = "good"
        self.tally.update(["stories", verdict])
        if story.must_know:
            self.tally.update(must_know=1, must_know_good=verdict == "good")
        if events:
            others = {_page(url) for url in story.sources} - {cited[0]}
            threads = {event.thread for event in events}
            strays = sum(self._thread_at.get(address) not in threads for address in others)
            self.tally.update(sources=len(others), stray=strays)
        self._check_type(story.change_type, events, news)
        self.told |= dict.fromkeys(news, story.date)
        return verdict

    def _check_type(
        self, shown: ChangeType, events: Sequence[Event], news: Sequence[Event]
    ) -> None:
        if shown not in _QUIET_TYPES:
            self.tally.update(loud=1, loud_right=any(e.change_type == shown for e in events))
        heard_of = {event.thread for event in self.told}
        turns = {
            event.change_type
            for event in news
            if event.change_type == ChangeType.RUMOR
            or (event.change_type not in _QUIET_TYPES and event.thread in heard_of)
        }
        self.tally.update(turns=bool(turns), turns_found=shown in turns)
