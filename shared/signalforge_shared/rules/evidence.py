"""What a draft is checked against."""

import re
from collections import defaultdict
from functools import cached_property

from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.materials import Materials
from signalforge_shared.text import boilerplate, dates, words
from signalforge_shared.text.spans import Span
from signalforge_shared.text.words import ALNUM

_WORD = re.compile(f"{ALNUM}+")


class Reading:
    """What some outside text vouches for: its quotes, words and dates."""

    def __init__(self, wording: str, publisher: str = "") -> None:
        self.wording = wording
        self._publisher = publisher.lower()

    @cached_property
    def dates(self) -> list[dates.Date]:
        return dates.find(self.wording)

    @cached_property
    def is_chinese(self) -> bool:
        return words.is_chinese(self.wording)

    def places(self, quote: str) -> list[Span]:
        found = re.finditer(re.escape(quote), self.wording) if quote in self.wording else ()
        return [Span(*match.span(), quote) for match in found]

    def is_boilerplate(self, place: Span) -> bool:
        return not any(place.overlaps(stretch) for stretch in self._news)

    def spells(self, phrase: str) -> bool:
        """Whether these very words are there, whatever their case, spaces and hyphens."""
        pattern = r"[\s-]?".join(map(re.escape, re.split(r"[\s-]", phrase)))
        whole = rf"(?<!{ALNUM}){pattern}(?!{ALNUM}|[.,]\d)"
        return bool(re.search(whole, self.wording, re.IGNORECASE))

    def names(self, name: str) -> bool:
        """Whether a name is there or is the publisher's. "Israeli" passes for "Israel"."""
        if words.is_chinese(name):
            return name in self.wording or name in self._publisher
        plain = name.lower().replace(".", "")
        if words.stem(plain) in self._stems or self.spells(name):
            return True
        if len(plain) > 2 and plain in self._publisher.replace(".", ""):
            return True
        return plain.isalpha() and any(
            plain.endswith(ending) and words.stem(plain.removesuffix(ending)) in self._stems
            for ending in ("i", "n", "an", "ian", "ese")
        )

    @cached_property
    def _stems(self) -> set[str]:
        undotted = re.sub(r"(?<=\b[A-Z])\.", "", self.wording)  # "U.S." is "US"
        return {words.stem(word) for word in _WORD.findall(undotted)}

    @cached_property
    def _news(self) -> list[Span]:
        title, _, text = self.wording.partition("\n")
        shift = len(title) + 1
        stretches = [Span(s.start + shift, s.end + shift, s.text) for s in boilerplate.around(text)]
        return [Span(0, len(title), title), *stretches]


class Evidence:
    """An edition's materials, by id."""

    def __init__(self, materials: Materials) -> None:
        self.materials = materials
        self.stories = {story.story_id: story for story in materials.stories}
        self.items = {item.id: item for item in materials.items}
        self.facts = {fact.id: fact for fact in materials.facts}
        self._facts_of: defaultdict[tuple[str, int], list[Fact]] = defaultdict(list)
        for fact in materials.facts:
            self._facts_of[fact.item_id, fact.version].append(fact)
        self._readings: dict[str, Reading] = {}

    def attached(self, story_id: str) -> list[Item]:
        """The items that may be cited for a story."""
        return [self.items[id] for id in self.stories[story_id].item_ids if id in self.items]

    def facts_of(self, item: Item) -> list[Fact]:
        return self._facts_of[item.id, item.version]

    def reading(self, item: Item) -> Reading:
        if item.id not in self._readings:
            self._readings[item.id] = Reading(item.wording.raw, item.publisher)
        return self._readings[item.id]

    def story_reading(self, story_id: str) -> Reading:
        """All that is known of a story, for the analysis, which cites no one item."""
        story, items = self.stories[story_id], self.attached(story_id)
        known = [item.wording.raw for item in items]
        known += [reason.subject for reason in story.reasons if reason.subject]
        if story.last_reported:
            known += [said.raw for said in (story.last_reported.title, *story.last_reported.claims)]
        return Reading("\n".join(known), " ".join(item.publisher for item in items))
