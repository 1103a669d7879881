"""Choosing the sentences of a story's items that best say what happened."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from signalforge_shared.domain.items import Item
from signalforge_shared.text import names, statements, words
from signalforge_shared.text.spans import Span

_READ = 5  # sentences of each item
_REPEATS = 0.7  # a sentence with this share of its terms already told adds too little
_TERMS_OF_A_SUBJECT = 2
_WORTH_TELLING = 0.45

# English and Chinese have closed classes of words that point back at an earlier sentence:
# pronouns, demonstratives, connectives, and quantifiers that pick from something known.
_LEANS_BACK = re.compile(
    r"[“\"‘'(]|(?:He|She|It|They|His|Her|Its|Their|This|That|These|Those|There|Here|Such|Both|Either"
    r"|Neither|Others?|Another|Each|But|And|Yet|So|Or|Now|Then|Well|However|Also|Instead|Still|Plus"
    r"|Meanwhile|Moreover|Furthermore|Additionally|Besides|Otherwise|Thus|Therefore|Nevertheless"
    r"|Nonetheless|Likewise|Similarly|Finally|Later|Since then|As a result|In addition|For example"
    r"|The (?:latter|former|same|other)|(?:None|Some|Most|All|Many|Several|One|Two) of (?:the|them))\b"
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

    def follows(self, other: "Sentence") -> bool:
        """With nothing left out between the two."""
        between = self.item.wording.raw[other.span.end : self.span.start]
        return self.item is other.item and self.place == other.place + 1 and not between.strip()


def of(item: Item) -> list[Sentence]:
    said = statements.in_wording(item.wording.raw)[1 : _READ + 1]
    return [Sentence(item, span, place) for place, span in enumerate(said)]


def is_quotable_anywhere(text: str) -> bool:
    """Whether it neither leans on the sentence before it nor chats with the reader."""
    return not (_LEANS_BACK.match(text) or _CHATTY.search(text))


def stands_alone(sentence: Sentence, headline: str) -> bool:
    """Whether it can be read straight after the headline, with nothing else of its source.

    An item's opening was written to follow a headline. A later sentence must name the subject anew.
    """
    text = sentence.span.text
    if _LEANS_BACK.match(text):
        return False
    shared = words.terms(text) & words.terms(headline)
    if not sentence.place:
        return len(shared) >= _TERMS_OF_A_SUBJECT or _shares_a_name(text, headline)
    return len(shared) > _TERMS_OF_A_SUBJECT and (
        _shares_a_name(text, headline) or words.is_chinese(text)
    )


def best(
    pool: Sequence[Item], story: Sequence[Item], headline: str, told: Sequence[str]
) -> Iterator[Sentence]:
    """Sentences of `pool` in the order to tell them. Each adds to the headline and to `told`.

    The first is the better, the more of it the story's other items say too. Any further ones are
    those that follow it in its source, since another outlet mostly says the same again.
    """
    support = Counter(term for item in story for term in words.terms(item.wording.raw[:600]))
    subject = words.terms(headline)
    said = [subject, *map(words.terms, told)]

    def adds(sentence: Sentence) -> bool:
        terms = words.terms(sentence.span.text)
        is_new = all(words.share(terms, each) < _REPEATS for each in said)
        return is_new and not _CHATTY.search(sentence.span.text)

    def worth(sentence: Sentence) -> float:
        text, terms = sentence.span.text, words.terms(sentence.span.text)
        agreed = sum(min(support[term] - 1, 3) / 3 for term in terms) / len(terms)
        length = len(text) * (3 if words.is_chinese(text) else 1)
        fit = min(length / 90, 1, 320 / length)
        own = 0.15 * (sentence.item is pool[0]) - 0.2 * sentence.item.aggregator
        return fit * (0.4 + agreed + words.share(subject, terms) + own - 0.1 * sentence.place)

    openers = [s for item in pool for s in of(item) if adds(s) and stands_alone(s, headline)]
    if not openers or worth(last := max(openers, key=worth)) < _WORTH_TELLING:
        return
    yield last
    for sentence in of(last.item)[last.place + 1 :]:
        said.append(words.terms(last.span.text))
        if not (sentence.follows(last) and adds(sentence)):
            return
        yield (last := sentence)


def _shares_a_name(text: str, headline: str) -> bool:
    named = words.terms(" ".join(name.text for name in names.parts(text)))
    return not named.isdisjoint(words.terms(headline))
