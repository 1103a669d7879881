"""A card: the part of a page that belongs to one entry of its list."""

import datetime
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import lxml.html
from lxml.html import HtmlElement

from signalforge_collector import markup
from signalforge_collector.feeds import dates as feed_dates
from signalforge_shared.text import dates

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_LABEL = 30  # characters: as much as a category or a byline has, and less than a sentence
# Taiwan's public bodies write 2026-12-25 as 115-12-25.
_YEAR_OF_THE_REPUBLIC = re.compile(r"(?<![\w./-])(1[0-4]\d)[-/](\d\d?)[-/](\d\d?)(?![\w./-])")
_REPUBLIC_BEGINS = 1911
_IN_ANY_LANGUAGE = re.compile(r"\b\d\d?\.? (?:de )?[^\W\d]{3,}\.? (?:de )?20\d\d\b")


@dataclass(frozen=True)
class Card:
    mark: HtmlElement
    """The link or heading by which it was found."""
    parts: Sequence[HtmlElement]

    def find(self, *tags: str) -> Iterator[HtmlElement]:
        return itertools.chain.from_iterable(part.iter(*tags) for part in self.parts)

    @cached_property
    def lines(self) -> list[str]:
        html = "".join(lxml.html.tostring(part, encoding="unicode") for part in self.parts)
        return markup.from_html(html).raw.splitlines()

    def published(self, zone: datetime.tzinfo) -> datetime.datetime | None:
        """A date within a sentence is what the entry is about, and not when it was written."""
        stated = [time.get("datetime") or text_of(time) for time in self.find("time")]
        stated += [
            each.get("content", "") for each in self.find("meta") if _is_publication_date(each)
        ]
        pieces = (piece for part in self.parts for piece in (*part.itertext(), part.tail or ""))
        written = filter(None, map(_date_in, pieces))
        read = (feed_dates.read(text, zone) for text in itertools.chain(stated, written))
        return next(filter(None, read), None)

    def summary(self, title: str) -> str:
        """Its sentences, without the labels around them."""
        untitled = (line.rpartition(title)[2] if title else line for line in self.lines)
        rest = (line.lstrip(" -–—:·|") for line in untitled)
        return "\n".join(line for line in rest if weight(undated(line)) >= _LABEL)


def around(marks: Sequence[HtmlElement]) -> list[Card]:
    """Each mark with all that it shares with no other."""
    marks_within = Counter(each for mark in marks for each in (mark, *mark.iterancestors()))
    cards = []
    for mark in marks:
        own = mark
        for ancestor in mark.iterancestors():
            if marks_within[ancestor] > 1 or ancestor.tag in ("main", "body"):
                break
            own = ancestor
        parts = [own]
        # In a flat list an entry has no box of its own, and runs until the next one begins.
        if own.tag not in ("li", "tr", "article") and _is_only(mark, own):
            for sibling in own.itersiblings():
                if marks_within[sibling] or (
                    sibling.tag in HEADINGS and str(sibling.tag) <= str(mark.tag)
                ):
                    break
                parts.append(sibling)
        cards.append(Card(mark, parts))
    return _with_dates_above(cards, marks_within)


def _with_dates_above(cards: list[Card], marks_within: Counter[HtmlElement]) -> list[Card]:
    """If every entry has a date before it, even the first, that date is its own."""
    above = []
    for card in cards:
        previous = card.parts[0].getprevious()
        if previous is None or marks_within[previous]:
            return cards
        if len(said := text_of(previous)) >= _LABEL or not _date_in(said):
            return cards
        above.append(previous)
    taken = set(above)
    return [
        Card(card.mark, [*(part for part in card.parts if part not in taken), date])
        for card, date in zip(cards, above, strict=True)
    ]


def _date_in(label: str) -> str:
    """The whole date in a short text that says little else, for the feeds' reader of dates."""
    label = label.strip()
    if not 0 < len(label) < 3 * _LABEL or len(undated(label)) >= _LABEL:
        return ""
    if taiwanese := _YEAR_OF_THE_REPUBLIC.search(label):
        year, month, day = map(int, taiwanese.groups())
        return f"{year + _REPUBLIC_BEGINS}-{month:02}-{day:02}"
    for date in dates.find(label):
        if date.year and date.month and date.day:
            return f"{date.year}-{date.month:02}-{date.day:02}"
    return found.group() if (found := _IN_ANY_LANGUAGE.search(label)) else ""


def _is_publication_date(meta: HtmlElement) -> bool:
    return meta.get("itemprop") == "datePublished"


def text_of(element: HtmlElement) -> str:
    """Headings often end in a sign that links to them."""
    return " ".join(element.text_content().split()).strip(" #¶§🔗\u200b")


def undated(text: str) -> str:
    for date in reversed(dates.find(text)):
        if date.month and (date.day or date.year):
            text = text[: date.start] + text[date.end :]
    return text.strip(" \t\n-–—:·|,()[]")


def weight(text: str) -> int:
    """Its length, with a Chinese character counting for the three letters that it is worth."""
    return len(text.encode())


def _is_only(mark: HtmlElement, box: HtmlElement) -> bool:
    return len(text_of(box)) - len(text_of(mark)) < _LABEL
