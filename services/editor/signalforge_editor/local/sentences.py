"""Choosing the sentences of a story's items that best say what happened."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from signalforge_shared.domain.items import Item
from signalforge_shared.text import statements, words
from signalforge_shared.text.spans import Span

_READ = 5  # sentences of each item
_REPEATS = 0.7  # a sentence with this share of its terms already told adds too little
# Read without the sentence before it, these leave the reader asking who or what.
_LEANS_BACK = re.compile(
    r"[“\"]|(?:He|She|It|They|His|Her|Its|Their|This|That|These|Those|There|But|And|Yet|So|Or|Now|Then"
    r"|However|Also|Instead|Still|Meanwhile|Plus|Both|Such|Here|The (?:company|move|news|deal|latter))\b"
    r"|[他她它其這該此但而也另]|不過|對此|同時|至於"
)
_CHATTY = re.compile(
    r"\b(?:I|[Ww]e|[Yy]ou|[Yy]our|[Oo]ur|[Mm]y|[Ll]et['’]s)\b|[?？!]$|^Here['’]s|你|小編"
)


@dataclass(frozen=True)
class Sentence:
    item: Item
    span: Span
    place: int
    """Among its item's statements."""


def of(item: Item) -> list[Sentence]:
    said = statements.in_wording(item.wording.raw)[1 : _READ + 1]
    return [Sentence(item, span, place) for place, span in enumerate(said)]


def best(pool: Sequence[Item], story: Sequence[Item], told: Sequence[str]) -> Iterator[Sentence]:
    """Sentences of `pool` in the order to tell them. Each adds to `told` and to those before it.

    A sentence is the better the more of it the story's other items say too.
    """
    support = Counter(term for item in story for term in words.terms(item.wording.raw[:600]))
    subject = words.terms(" ".join(told))
    said = set(subject)
    waiting = [sentence for item in pool for sentence in of(item)]
    last: Sentence | None = None

    def worth(sentence: Sentence) -> float:
        text, terms = sentence.span.text, words.terms(sentence.span.text)
        follows = bool(last and last.item is sentence.item and last.place == sentence.place - 1)
        on_subject = words.share(subject, terms)
        if words.share(terms, frozenset(said)) >= _REPEATS or (
            _LEANS_BACK.match(text) and not follows
        ):
            return 0
        if last and (last.item is not sentence.item or sentence.place < last.place):
            return 0  # another outlet mostly says the same again
        if not on_subject and not follows and (sentence.place or len(story) > 1):
            return 0
        shared = sum(min(support[term] - 1, 3) / 3 for term in terms) / len(terms)
        length = len(text) * (3 if words.is_chinese(text) else 1)
        fit = min(length / 90, 1, 320 / length) * (0.3 if _CHATTY.search(text) else 1)
        own = 0.25 * (sentence.item is pool[0]) + 0.5 * follows - 0.2 * sentence.item.aggregator
        return fit * (0.4 + shared + on_subject + own - 0.1 * sentence.place)

    while waiting and worth(chosen := max(waiting, key=worth)) > 0.2:
        waiting.remove(chosen)
        said |= words.terms(chosen.span.text)
        last = chosen
        yield chosen
