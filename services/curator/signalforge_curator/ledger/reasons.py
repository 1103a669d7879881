"""The local judge's reasons, which name what matched."""

import numpy as np

from signalforge_curator.matching.index import Index
from signalforge_curator.matching.known import Known
from signalforge_curator.understanding import appraisal, passages, profiles
from signalforge_curator.understanding.appraisal import Kind
from signalforge_curator.understanding.profiles import Profile
from signalforge_shared.domain.items import Item
from signalforge_shared.text import words

_NAMED = 4
_LONGEST_WORD = 30
_READS_AS = {
    Kind.REPORT: "a report",
    Kind.TRIVIA: "a minor report",
    Kind.COMMENT: "comment",
    Kind.REVIEW: "a review",
    Kind.DEAL: "shopping",
    Kind.GUIDE: "a guide",
    Kind.ROUND_UP: "a round-up",
}


def for_opening(item: Item, known: Known, *, first: bool) -> str:
    subject = _subject(item, known.index)
    said = "No earlier story is this one" if first else "It is a new development of the story"
    return f"{_kind(item, known)} {said}{subject}."


def for_joining(item: Item, closest: Profile | None, known: Known, *, about: bool) -> str:
    said = (
        f"{_kind(item, known)} It is only about the story."
        if about
        else "It reports a development that the story holds."
    )
    return f"{said} {_shared(item, closest, known)}" if closest else said


def for_merging(bridge: Item, index: Index) -> str:
    return f"Later items show them to be one affair{_subject(bridge, index)}."


def _kind(item: Item, known: Known) -> str:
    return f"It reads as {_READS_AS[appraisal.kind_of(known.profile(item.id).appraisal)]}."


def _shared(item: Item, other: Profile, known: Known) -> str:
    if identifiers := known.profile(item.id).identifiers & other.identifiers:
        return f"Both name {min(identifiers)}."
    text = " ".join(passages.headline_and_lead(item))

    def held(channel: str, tokens: dict[str, str]) -> dict[str, str]:
        found = np.isin([profiles.slot_of(key) for key in tokens], other.of_channel(channel))
        return {key: tokens[key] for key, is_held in zip(tokens, found, strict=True) if is_held}

    names = held("names", profiles.names_in(text))
    plain = held("words", _words_in(text)) if len(names) < 2 else {}
    shared = {
        "the names": _rarest(names, known.index),
        "the figures": ", ".join(
            list(held("numbers", profiles.numbers_in(text)).values())[:_NAMED]
        ),
        "the words": _rarest(plain, known.index),
    }
    listed = " and ".join(f"{kind} {tokens}" for kind, tokens in shared.items() if tokens)
    return f"It shares {listed} with it." if listed else "It means much the same."


def _subject(item: Item, index: Index) -> str:
    headline = passages.headline(item)
    listed = _rarest(profiles.names_in(headline) or _words_in(headline), index)
    return f" ({listed})" if listed else ""


def _words_in(text: str) -> dict[str, str]:
    plain = (word.strip(".,:;!?\"'“”‘’()") for word in text.split())
    return {
        words.stem(w): w for w in plain if w.isalpha() and w.lower() not in words.FUNCTION_WORDS
    }


def _rarest(tokens: dict[str, str], index: Index) -> str:
    chosen: list[str] = []
    for key in sorted(tokens, key=lambda key: -index.rarity("words", key)):
        word = tokens[key]
        # Runs of Chinese characters overlap their neighbours.
        overlaps = not word.isascii() and any(word[:2] in c or word[1:] in c for c in chosen)
        if len(chosen) < _NAMED and not overlaps:
            chosen.append(word[:_LONGEST_WORD])
    return ", ".join(chosen)
