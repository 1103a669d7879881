"""A lesson: days of items with all that is labelled of them."""

import dataclasses
import datetime
import itertools
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from signalforge_collector import replay_file
from signalforge_curator.understanding.appraisal import Kind
from signalforge_lab import events
from signalforge_lab.corpus import Corpus
from signalforge_lab.events import Event
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.untrusted import Untrusted

_DEVELOPMENT = re.compile(r"= (\d) (\w+)")
_ITEM = re.compile(r"(\d) ([rc]) (.+?)(?: :: (.*))?")
_RETELLING = re.compile(r"(\w+) (\w+) (.+?)(?: :: (.*))?")
_LONE = re.compile(r"(\d) (\w+) (\S+) (.+?)(?: :: (.*))?")
_REGULAR_PUBLISHERS = 16
_FEW_PUBLISHERS = 4
_INVENTED_START = datetime.date(2031, 3, 1)
_INVENTED_PUBLISHERS = 8
_AFFAIRS_IN_A_LESSON = 10


@dataclass(frozen=True)
class Rating:
    """A second labeller's view of one report, given without seeing its coverage."""

    consequence: int
    """From 0 to 9."""
    change_type: ChangeType


@dataclass(frozen=True)
class Lesson:
    name: str
    editions: list[list[Item]]
    stories: dict[str, str]
    """The story of each item that has one."""
    events: list[Event] = field(default_factory=list)
    """Empty if only stories are labelled."""
    kinds: dict[str, Kind] = field(default_factory=dict)
    ratings: dict[str, Rating] = field(default_factory=dict)
    within_day: bool = False
    invented: bool = False

    @property
    def origin(self) -> str:
        """The name of the lesson that it is a variant of, or else its own."""
        return self.name.partition("+")[0]

    @property
    def is_real_week(self) -> bool:
        return bool(self.events) and not self.invented and self.name == self.origin

    @cached_property
    def dates(self) -> dict[str, datetime.date]:
        return {item.id: item.seen_at.date() for item in self.items.values()}

    @cached_property
    def items(self) -> dict[str, Item]:
        return {item.id: item for edition in self.editions for item in edition}

    @cached_property
    def reported(self) -> dict[str, Event]:
        """The event that each item reports, if it reports one."""
        return {item_id: event for event in self.events for item_id in event.reports}


def of_corpus(corpus: Corpus) -> Lesson:
    return Lesson(corpus.name, corpus.editions(), corpus.stories, within_day=corpus.within_day)


def of_week(file: Path, labels: Path) -> Lesson:
    """Its events lie beside it or among the project's own labels, where the others are."""
    beside = file.with_suffix(".events.txt")
    listed = events.read(beside if beside.exists() else labels / "weeks" / beside.name)
    kinds: dict[str, Kind] = {}
    if (kinds_file := labels / "weeks" / f"{file.stem}.kinds.txt").exists():
        for line in kinds_file.read_text("utf-8").splitlines():
            kind, *item_ids = line.split()
            kinds |= dict.fromkeys(item_ids, Kind(kind))
    ratings: dict[str, Rating] = {}
    if (ratings_file := labels / "weeks" / f"{file.stem}.ratings.txt").exists():
        for line in ratings_file.read_text("utf-8").splitlines():
            consequence, change_type, *item_ids = line.split()
            ratings |= dict.fromkeys(item_ids, Rating(int(consequence), ChangeType(change_type)))
    return Lesson(file.stem, Corpus.read(file).editions(), _threads(listed), listed, kinds, ratings)


def retold(lesson: Lesson, file: Path) -> Lesson:
    """The same week, with some items replaced by others on the same subject in another language."""
    replaced: dict[str, dict[str, object]] = {}
    for match in filter(None, map(_RETELLING.fullmatch, file.read_text("utf-8").splitlines())):
        item_id, language, title, text = match.groups("")
        wording = {"title": Untrusted(title), "text": Untrusted(text), "lang": language}
        replaced[item_id] = wording | {"publisher": f"{language}{len(replaced) % 2}.example"}
    editions = [
        [Item(**dict(item) | replaced[item.id]) if item.id in replaced else item for item in items]
        for items in lesson.editions
    ]
    return dataclasses.replace(lesson, name=f"{lesson.name}+retold", editions=editions)


def invented(file: Path) -> list[Lesson]:
    """Invented affairs, a few to a lesson, as a short watchlist would bring them."""
    affairs = iter(file.read_text("utf-8").strip().split("\n\n"))
    lessons: list[Lesson] = []
    while some := list(itertools.islice(affairs, _AFFAIRS_IN_A_LESSON)):
        lessons.append(_invented_lesson(f"{file.stem}-{len(lessons)}", some))
    return lessons


def _invented_lesson(name: str, affairs: Iterable[str]) -> Lesson:
    chance = random.Random(name)
    days: defaultdict[int, list[Item]] = defaultdict(list)
    listed: list[Event] = []
    kinds: dict[str, Kind] = {}
    for thread, affair in enumerate(affairs):
        for line in affair.splitlines():
            if header := _DEVELOPMENT.fullmatch(line.strip()):
                listed.append(Event(f"{name}-{thread}", int(header[1]), ChangeType(header[2]), ""))
            elif written := _ITEM.fullmatch(line.strip()):
                day, kind, title, text = written.groups("")
                close = replay_file.clock_of(_INVENTED_START + datetime.timedelta(days=int(day)))
                item = Item(
                    id=f"{name}-item{len(kinds)}",
                    url="",
                    publisher=f"outlet{chance.randrange(_INVENTED_PUBLISHERS)}.example",
                    title=Untrusted(title),
                    text=Untrusted(text),
                    published=close - datetime.timedelta(hours=chance.uniform(0, 23)),
                    seen_at=close,
                )
                days[int(day)].append(item)
                kinds[item.id] = Kind.REPORT if kind == "r" else Kind.COMMENT
                (listed[-1].reports if kind == "r" else listed[-1].about).append(item.id)
    editions = [days[day] for day in sorted(days)]
    return Lesson(name, editions, _threads(listed), listed, kinds, invented=True)


def lone_headlines(file: Path) -> Lesson:
    """Invented items that belong to no story. Only the appraisers learn from them."""
    now = replay_file.clock_of(_INVENTED_START)
    items, listed, kinds = [], [], dict[str, Kind]()
    for match in filter(None, map(_LONE.fullmatch, file.read_text("utf-8").splitlines())):
        grade, kind, change_type, title, text = match.groups("")
        item_id = f"{file.stem}-lone{len(kinds)}"
        wording = {"title": Untrusted(title), "text": Untrusted(text)}
        items.append(Item(id=item_id, url="", publisher="", published=now, seen_at=now, **wording))
        kinds[item_id] = Kind(kind)
        if int(grade):
            listed.append(Event(item_id, int(grade), ChangeType(change_type), "", [item_id]))
    return Lesson(file.stem, [items], {}, listed, kinds, invented=True)


def of_few_publishers(lesson: Lesson) -> Lesson:
    """The same week as a short watchlist would bring it."""
    counts = Counter(item.publisher for item in lesson.items.values())
    regular = [name for name, _ in counts.most_common(_REGULAR_PUBLISHERS)]
    chosen = random.Random(lesson.name).sample(regular, min(_FEW_PUBLISHERS, len(regular)))
    editions = ([item for item in items if item.publisher in chosen] for items in lesson.editions)
    return dataclasses.replace(
        lesson, name=f"{lesson.name}+few", editions=[*filter(None, editions)]
    )


def in_parts(lesson: Lesson) -> Iterator[Lesson]:
    """One story alone, then the next two together, and so on: the shortest of watchlists."""
    threads = iter(dict.fromkeys(lesson.stories.values()))
    for size in itertools.count(1):
        if not (some := list(itertools.islice(threads, size))):
            return
        editions = ([i for i in items if lesson.stories[i.id] in some] for items in lesson.editions)
        name = f"{lesson.name}+part{size}"
        yield dataclasses.replace(lesson, name=name, editions=[*filter(None, editions)])


def _threads(listed: Iterable[Event]) -> dict[str, str]:
    return {item: event.thread for event in listed for item in (*event.about, *event.reports)}
