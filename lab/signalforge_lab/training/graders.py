"""Trains the networks that weigh a whole development: its type, its grade and its best headline.

They learn from developments as the matching really makes them, mistakes and all.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from signalforge_curator.learned.network import Features, Matrix, Network
from signalforge_curator.ledger import change_types
from signalforge_curator.ledger.change_types import StorySoFar
from signalforge_curator.matching.known import Known
from signalforge_curator.selecting import headlines, signals
from signalforge_curator.selecting.developments import Development, Member
from signalforge_curator.understanding import passages
from signalforge_lab.events import MAJOR, NOTABLE, Event
from signalforge_lab.training import fitting
from signalforge_lab.training.closes import Decided
from signalforge_lab.training.lessons import Lesson
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.text import words

_NO_CHANGE = ChangeType.NO_MATERIAL_CHANGE
_LIKELY_TOLD = 1.0  # the sum of its reports' chances of being notable
_HOPELESS = 0.01  # a lone item's chance of being notable
_SHARE_OF_THE_HOPELESS = 0.15
_SAY_OF_A_MINOR_TYPE = 0.3  # a brief seldom shows it
_CLEAR = 0.6  # a headline with this share of the labeller's words tells the event in full


@dataclass
class Table:
    """Examples for networks that share their inputs."""

    features: list[Features] = field(default_factory=list)
    truth: defaultdict[str, list[float]] = field(default_factory=partial(defaultdict, list))
    weights: list[float] = field(default_factory=list)


@dataclass
class Tables:
    types: Table = field(default_factory=Table)
    grades: Table = field(default_factory=Table)
    clarity: Table = field(default_factory=Table)


def passing_on(feature: str) -> Network:
    """A network whose log odds are this one feature."""
    return Network(
        inputs=[feature], hidden=[[1, -1]], hidden_bias=[0, 0], output=[1, -1], output_bias=0
    )


def provisional_types() -> dict[ChangeType, Network]:
    """Networks that only pass on the reports' own appraisal, for use before any are trained."""
    return {each: passing_on(f"mean_{each}") for each in change_types.MARKED_TYPES}


def gather(decided: Decided) -> Tables:
    lesson, tables = decided.rehearsal.lesson, Tables()
    told: dict[str, int] = {}
    for (day, known, gathered), members in zip(decided.closes(told), decided.members, strict=True):
        untold = [each for each in gathered if each.id not in told and each.is_untold(None)]
        for each in untold:
            if not each.carried:
                _note_type(each, known, members, lesson, tables.types)
            if not lesson.invented:
                _note_headlines(each, known, lesson, tables.clarity)
            if known.index.appraised("notable")[signals.rows_of(each, known)].sum() > _LIKELY_TOLD:
                told[each.id] = day.number
        if untold and not lesson.invented:
            _note_grades(untold, known, members, lesson, tables.grades)
    return tables


def _event_of(development: Development, lesson: Lesson) -> Event | None:
    """The one that most of its reports tell."""
    counts = Counter(lesson.reported.get(item.id) for item in development.reports)
    return max(counts, key=lambda event: (counts[event], event.grade if event else 0))


def _note_type(
    development: Development, known: Known, members: Sequence[Member], lesson: Lesson, table: Table
) -> None:
    if not (event := _event_of(development, lesson)) or not development.entry:
        return
    earlier = [
        m for m in members[: development.entry.id] if m.entry.story_id == development.story_id
    ]
    types = [m.entry.change_type for m in earlier if m.entry.change_type != _NO_CHANGE]
    story = StorySoFar(types, [known.profile(m.item.id) for m in earlier if m.reports])
    reports = [known.profile(item.id) for item in development.reports]
    table.features.append(change_types.features(reports, story))
    table.weights.append(1 if event.grade >= NOTABLE else _SAY_OF_A_MINOR_TYPE)
    for each in change_types.MARKED_TYPES:
        table.truth[each].append(event.change_type == each)


def _note_headlines(development: Development, known: Known, lesson: Lesson, table: Table) -> None:
    """A headline is the clearer, the more it has of the labeller's own account of the event."""
    reports, event = development.reports, _event_of(development, lesson)
    if len(reports) < 2 or not event:
        return
    account = words.terms(event.text)
    table.features.append(headlines.features(reports, known))
    for item in reports:
        in_english = known.profile(item.id).english  # the accounts are
        said = words.share(account, words.terms(passages.headline(item))) if in_english else 0.3
        clarity = (1 + 3 * min(said / _CLEAR, 1)) / 4
        table.truth["clarity"].append(clarity * (lesson.reported.get(item.id) is event))
        table.weights.append(len(reports) ** -0.5)


def _note_grades(
    untold: Sequence[Development],
    known: Known,
    members: Sequence[Member],
    lesson: Lesson,
    table: Table,
) -> None:
    """Of an event that was split, only the part with most of its reports is worth telling."""
    parts: defaultdict[Event, Counter[str]] = defaultdict(Counter)
    for member in members:
        if member.reports and (reported := lesson.reported.get(member.item.id)):
            parts[reported][member.development_id] += 1
    grades, weights = np.zeros(len(untold)), np.ones(len(untold))
    chance = np.random.default_rng(len(members))
    for at, each in enumerate(untold):
        event, rows = _event_of(each, lesson), signals.rows_of(each, known)
        if event and parts[event].most_common(1)[0][0] == each.id:
            grades[at] = event.grade
        elif len(rows) == 1 and known.index.appraised("notable")[rows[0]] < _HOPELESS:
            weights[at] = (chance.random() < _SHARE_OF_THE_HOPELESS) / _SHARE_OF_THE_HOPELESS
    kept = weights > 0
    table.features.append({name: x[kept] for name, x in signals.of(untold, known).items()})
    table.truth["notable"] += (grades[kept] >= NOTABLE).tolist()
    table.truth["major"] += (grades[kept] >= MAJOR).tolist()
    table.weights += weights[kept].tolist()


def fit(tables: Sequence[Table], target: str, *, penalty: float, epochs: int) -> Network:
    blocks = [block for table in tables for block in table.features]
    inputs = sorted(blocks[0])
    examples: Matrix = np.vstack([np.column_stack([b[name] for name in inputs]) for b in blocks])
    return fitting.fit(
        inputs,
        examples,
        np.array([each for table in tables for each in table.truth.get(target, [])], float),
        np.array([each for table in tables for each in table.weights]),
        units=12,
        members=6,
        penalty=penalty,
        epochs=epochs,
    )
