"""Who did what to whom: two names must not change places around a verb."""

import re
from collections.abc import Iterator

from signalforge_shared.rules.meaning.comparison import Comparison, Problem, word_class
from signalforge_shared.text import names, sentences

_MOST_BETWEEN = 4  # words
# With one of these, either order of the two names may mean the same.
_EITHER_WAY = word_class(r"by|from|with|joins?|joined|met|meets?|los[et]s?|behind|after|before")
_VERB = re.compile(
    r" (?:(?:has|have|had|will) )?(?!(?:as|was|its|his|plus|versus|vs|across) )"
    r"(?:[a-z]{2,}(?:s|ed)|took|beat|won|bought|sold|told|hit|struck|paid|gave)\b"
)
# A plural looks like a verb, as in "Orbix videos on Quill". These words mostly follow a noun or a
# passive, unless the sentence has them too, as in "spied on".
_OF_A_NOUN = word_class("in|on|for|of")
# "Orbix said X" is fair for "X, Orbix said" and for "X, according to Orbix".
_SAYS = re.compile(
    r"(?: has| have)? (?:sa(?:ys|id)|(?:report|confirm|warn|claim)(?:s|ed)|announce[sd]|\w+ that)\b"
)
_ATTRIBUTED = re.compile(r"(?:according to|sa(?:ys|id))(?: \S+){0,3} $")
_REST_OF_A_NAME = re.compile(r"^(?: [A-Z\d]\w*)*(?:, [^,]{1,80},)?")
_WORDS_BEFORE_A_SUBJECT = 2
# So that "Taiwan" meets "Taiwanese".
_ROOT = 5


def problems(compared: Comparison) -> Iterator[Problem]:
    if compared.is_translated:
        return
    told = [each.text for each in sentences.split(compared.source)]
    found = names.find(compared.sentence)
    for place, doer in enumerate(found):
        before = compared.sentence[: doer.start].rpartition(",")[2]
        if len(before.split()) > _WORDS_BEFORE_A_SUBJECT:
            continue
        for other in found[place + 1 : place + 3]:
            between = compared.sentence[doer.end : other.start]
            is_owner = compared.sentence.startswith(("'s", "’s"), other.end)
            if (
                _is_direct(between)
                and not is_owner
                and _is_reversed(doer.text, other.text, between, told)
            ):
                yield "swapped_roles", f'The source has "{other.text}" act, and not "{doer.text}".'


def _is_direct(between: str) -> bool:
    is_short = len(between.split()) <= _MOST_BETWEEN and not re.search("[,:;]", between)
    acts = _VERB.match(between) and not _SAYS.match(between)
    return is_short and bool(acts) and not _EITHER_WAY.search(between)


def _is_reversed(doer: str, other: str, deed: str, told: list[str]) -> bool:
    """Whether the source has the two only the other way round, and at least once plainly so."""
    is_plain = False
    for sentence in told:
        first, second = _place_of(other, sentence), _place_of(doer, sentence)
        if not first or not second:
            continue
        if second.start() <= first.start():
            return False
        if _ATTRIBUTED.search(sentence[: second.start()]) or _SAYS.match(sentence, second.end()):
            return False
        between = _REST_OF_A_NAME.sub("", sentence[first.end() : second.start()], count=1)
        acts = _VERB.match(between) and set(_OF_A_NOUN.findall(between)) <= set(deed.split())
        is_plain |= bool(acts) and not _EITHER_WAY.search(between)
    return is_plain


def _place_of(name: str, sentence: str) -> re.Match[str] | None:
    """By its last word, since a person's first name is often left out."""
    last = [word for word in name.split() if not word.isdecimal()][-1]
    return re.search(rf"(?<![A-Za-z]){re.escape(last[:_ROOT])}\w*", sentence)
