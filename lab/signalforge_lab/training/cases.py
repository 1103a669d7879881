"""Stories whose items are known to be developments or repeats."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from signalforge_curator.search.embedder import Embedder
from signalforge_curator.search.index import Index
from signalforge_curator.search.profiles import Profile, is_latin, of, passage
from signalforge_lab.corpus import Corpus
from signalforge_lab.training.rehearsal import Rehearsal
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType

LABELS = Path("lab/labels/changes.json")

_MOST_ITEMS = 8


@dataclass(frozen=True)
class Case:
    item: Item
    profile: Profile
    index: Index
    label: ChangeType


Story = list[Case]


def labelled(corpora: Path, embedder: Embedder) -> Iterator[Story]:
    """The project's own model-labelled cases, each with an index of what had arrived by its day."""
    for name, stories in json.loads(LABELS.read_text()).items():
        known: list[Profile] = []
        found: dict[str, tuple[Item, Index]] = {}
        for edition in Corpus.read(corpora / f"{name}.jsonl").editions():
            known += [of(item, None) for item in edition]
            index = Index(list(known))
            found |= {item.id: (item, index) for item in edition}
        for story in stories:
            items = [found[item_id][0] for item_id in story]
            readable = all(map(is_latin, items))
            vectors = embedder.embed([*map(passage, items)]) if readable else [None] * len(items)
            yield [
                Case(item, of(item, vector), found[item.id][1], ChangeType(story[item.id]))
                for item, vector in zip(items, vectors, strict=True)
            ]


def repeated(file: Path, embedder: Embedder) -> Iterator[Story]:
    """Several outlets on one event, with the later half of them put off to the next day."""
    for story in _stories(file, embedder, ChangeType.NO_MATERIAL_CHANGE):
        day, half = story[0].profile.day, (len(story) + 1) // 2
        yield [
            dataclasses.replace(
                case, profile=dataclasses.replace(case.profile, day=day + (place >= half))
            )
            for place, case in enumerate(story)
        ]


def followed_up(file: Path, embedder: Embedder) -> Iterator[Story]:
    """From a record in which each day's entry under a heading is a development."""
    for story in _stories(file, embedder, ChangeType.UPDATE):
        if len(daily := list({case.profile.day: case for case in story}.values())) > 1:
            yield daily


def _stories(file: Path, embedder: Embedder, label: ChangeType) -> Iterator[Story]:
    rehearsal = Rehearsal.of(Corpus.read(file), embedder)
    items = {item.id: item for edition in rehearsal.corpus.editions() for item in edition}
    index = Index([profile for edition in rehearsal.editions for profile in edition])
    stories = defaultdict(list)
    for profile in index.profiles:
        case = Case(items[profile.item_id], profile, index, label)
        stories[rehearsal.corpus.stories.get(profile.item_id)].append(case)
    return (own[:_MOST_ITEMS] for name, own in stories.items() if name and len(own) > 1)
