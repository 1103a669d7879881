"""What a draft is checked against."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.materials import Materials
from signalforge_shared.rules import naming
from signalforge_shared.text import boilerplate, dates, quantities, sentences, statements, words
from signalforge_shared.text.spans import Span
from signalforge_shared.text.words import ALNUM

_AFTER_A_NAME = r"\W|$|[為任的在於今昨也則並與和及已將說表指擔]"
_WORD = re.compile(f"{ALNUM}+")
_WORDS_OF_AN_OUTLET = 4


class Reading:
    """What some outside text vouches for: its quotes, words and dates."""

    def __init__(self, wording: str, publisher: str = "") -> None:
        self.wording = wording
        self._publisher = publisher.lower()

    @classmethod
    def of_all(cls, readings: Sequence["Reading"]) -> "Reading":
        distinct = list(dict.fromkeys(readings))
        if len(distinct) == 1:
            return distinct[0]
        wording = "\n".join(each.wording for each in distinct)
        return cls(wording, " ".join(each._publisher for each in distinct))

    @cached_property
    def dates(self) -> list[dates.Date]:
        return dates.find(self.wording)

    @cached_property
    def quantities(self) -> list[quantities.Quantity]:
        return quantities.find(self.wording)

    @cached_property
    def is_chinese(self) -> bool:
        return words.is_chinese(self.wording)

    def places(self, quote: str) -> list[Span]:
        found = re.finditer(re.escape(quote), self.wording) if quote in self.wording else ()
        return [Span(*match.span(), quote) for match in found]

    def is_boilerplate(self, place: Span) -> bool:
        """A plea with no full stop is cut together with the sentence after it, which is still news."""
        if any(place.overlaps(stretch) for stretch in self._news):
            return False
        return [each.text for each in statements.of("", place.text)] != [place.text]

    def spells(self, phrase: str) -> bool:
        """Whether these very words are there, whatever their case, spaces and hyphens."""
        pattern = r"[\s-]?".join(map(re.escape, re.split(r"[\s-]", phrase)))
        # The edges are looked at apart: their class of characters takes milliseconds to compile.
        for found in re.finditer(rf"(?=({pattern})(?![.,]\d))", self.wording, re.IGNORECASE):
            start, end = found.span(1)
            if not _WORD.search(self.wording[start - 1 : start] + self.wording[end : end + 1]):
                return True
        return False

    def names(self, name: str) -> bool:
        """Whether a name is there in any of its forms, or is the publisher's."""
        if words.is_chinese(name):
            return name in self.wording or name in self._publisher or self._has_shorter(name)
        return _key(name) in self._outlets or self.spells(name) or self.vocabulary.has(name)

    def is_publisher(self, part: Span, sentence: str) -> bool:
        """Whether a word is part of the publisher's name, as "Ars" in "Ars Technica" is."""
        starts = [w.start() for w in _WORD.finditer(sentence, 0, part.end)][-_WORDS_OF_AN_OUTLET:]
        ends = [w.end() for w in _WORD.finditer(sentence, part.start)][:_WORDS_OF_AN_OUTLET]
        return any(_key(sentence[start:end]) in self._outlets for start in starts for end in ends)

    @cached_property
    def _outlets(self) -> set[str]:
        """Each publisher's address and its labels. "theverge" and "nbcnews" go by shorter names."""
        whole = self._publisher.split()
        labels = [label for each in whole for label in each.split(".")[:-1] or [each]]
        shorter = [label.removeprefix("the").removesuffix("news") for label in labels]
        return {_key(each) for each in (*whole, *labels, *shorter) if len(each) > 1}

    def _has_shorter(self, name: str) -> bool:
        """A Chinese name of two characters is found together with the character after it."""
        short = name[:-1]
        return len(short) == 2 and bool(re.search(f"{short}(?:{_AFTER_A_NAME})", self.wording))

    def around(self, quote: str) -> str:
        """The whole sentences that a quote stands in, lest it be cut short of a "not" or a "may"."""
        place = self.places(quote)[0]
        touched = [each for each in self._sentences if each.overlaps(place)]
        spans = [place, *touched]
        return self.wording[min(s.start for s in spans) : max(s.end for s in spans)]

    def sentence_at(self, place: int) -> str | None:
        return next((each.text for each in self._sentences if each.start <= place < each.end), None)

    @cached_property
    def vocabulary(self) -> naming.Vocabulary:
        return naming.Vocabulary(self.wording)

    @cached_property
    def _sentences(self) -> list[Span]:
        """The title is one, without its section and its outlet."""
        headline = statements.headline(self.wording.partition("\n")[0])
        rest = (
            Span(stretch.start + each.start, stretch.start + each.end, each.text)
            for stretch in self._news[1:]
            for each in sentences.split(stretch.text)
        )
        return [headline, *rest]

    @cached_property
    def _news(self) -> list[Span]:
        title, _, text = self.wording.partition("\n")
        shift = len(title) + 1
        stretches = [Span(s.start + shift, s.end + shift, s.text) for s in boilerplate.around(text)]
        return [Span(0, len(title), title), *stretches]


def _key(name: str) -> str:
    return "".join(_WORD.findall(name.lower()))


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
        self._story_readings: dict[str, Reading] = {}

    def attached(self, story_id: str) -> list[Item]:
        """The items that may be cited for a story."""
        return [self.items[id] for id in self.stories[story_id].item_ids if id in self.items]

    def facts_of(self, item: Item) -> list[Fact]:
        return self._facts_of[item.id, item.version]

    def reading(self, item: Item) -> Reading:
        if item.id not in self._readings:
            self._readings[item.id] = Reading(item.wording.raw, item.publisher)
        return self._readings[item.id]

    def story_of(self, item_id: str, among: Iterable[str]) -> str | None:
        """The first of these stories that the item may be cited for."""
        return next((each for each in among if item_id in self.stories[each].item_ids), None)

    def story_reading(self, story_id: str) -> Reading:
        """All that is known of a story. It vouches for names, and for the whole of the analysis."""
        if story_id not in self._story_readings:
            story, items = self.stories[story_id], self.attached(story_id)
            known = [item.wording.raw for item in items]
            known += [reason.subject for reason in story.reasons if reason.subject]
            if told := story.last_reported:
                known += [said.raw for said in (told.title, *told.claims)]
            publishers = " ".join(item.publisher for item in items)
            self._story_readings[story_id] = Reading("\n".join(known), publishers)
        return self._story_readings[story_id]
