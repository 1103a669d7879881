"""How much an item says that its story does not already hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from signalforge_curator.local import cues, happenings
from signalforge_curator.local.cues import Cue
from signalforge_curator.search import profiles
from signalforge_curator.search.index import Index
from signalforge_curator.search.profiles import CHANNELS, Profile, slot_of
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.text import quantities, statements, words

_WORDS, _TITLE, _NAMES, _NUMBERS = map(CHANNELS.index, ("words", "title", "names", "numbers"))
_SENTENCES_READ = 3
_YOUNG = 4  # items from earlier days
# Time passes without being news.
_INCIDENTAL = re.compile("(?:day|hour|minute|week|year|thing|reason|way)s?|[天日歲年]")

MEANING = "nearest_meaning"


@dataclass
class Held:
    """What a story holds: its items, and its material changes with their quotes."""

    profiles: list[Profile] = field(default_factory=list)
    changes: list[tuple[ChangeType, str]] = field(default_factory=list)
    slots: dict[int, set[int]] = field(
        default_factory=lambda: {c: set() for c in range(len(CHANNELS))}
    )

    happened: set[str] = field(default_factory=set)

    def add(self, profile: Profile) -> None:
        self.profiles.append(profile)
        self.happened |= profile.happenings
        for channel in (_WORDS, _TITLE, _NAMES, _NUMBERS, CHANNELS.index("publisher")):
            self.slots[channel].update(profile.slots[channel].tolist())

    def has(self, channel: str, token: str) -> bool:
        return slot_of(token) in self.slots[CHANNELS.index(channel)]

    def has_words(self, phrase: str) -> bool:
        return all(self.has("words", term) for term in words.terms(phrase))

    def has_headlined(self, phrase: str) -> bool:
        """As a thing that happened: "may reopen" does not make "reopens" old news."""
        headlined = all(self.has("title", term) for term in words.terms(phrase))
        return headlined and happenings.of(phrase) <= self.happened


@dataclass(frozen=True)
class Novelty:
    statement: str
    """The item's words that best show what is new."""
    news: list[str]
    """The names and numbers in it that the story lacks."""
    new_figure: bool
    is_copy: bool
    in_young_story: bool
    features: dict[str, float]


def weigh(
    item: Item, profile: Profile, held: Held, index: Index, later: Sequence[Profile]
) -> Novelty:
    """`later` are the story's other publishers' items that came after it in the same edition."""
    headline = statements.headline(item.title.raw).text
    opening = [each.text for each in statements.of(item.title.raw, item.text.raw[:1000])]
    said = [headline, *opening[:_SENTENCES_READ]]
    figures = [new_figures(sentence, held) for sentence in said]
    shares = [_unheld_share(sentence, held, index) for sentence in said]
    names = [
        name for key, name in profiles.names_in(headline).items() if not held.has("words", key)
    ]
    # Where every word has a capital, a name is one that has it in the text too.
    if (
        words.is_chinese(headline)
        or sum(word.islower() and len(word) > 3 for word in headline.split()) == 0
    ):
        names = [name for name in names if name.isascii() and f" {name}" in item.text.raw]
    meaning, wording = _nearest(profile, held)
    own = profile.slots[_WORDS].tolist()
    whole = sum(slot not in held.slots[_WORDS] for slot in own) / (len(own) or 1)
    turns = (Cue.REVERSAL, Cue.RESOLUTION, Cue.ESCALATION, Cue.CONFIRMATION, Cue.DENIAL)
    kinds = happenings.of(headline)
    unheld = {kind for kind in kinds if held.happened.isdisjoint((kind, kind.rstrip("?")))}
    told = {kind for _, quote in held.changes for kind in happenings.of(quote)}
    fresh = {slot_of(term) for term in words.terms(headline) if not held.has("title", term)}
    taken_up = [len(fresh.intersection(each.slots[_WORDS].tolist())) for each in later[:20]]
    features = {
        "new_happening": any("?" not in kind for kind in unheld),
        "new_prospect": any("?" in kind for kind in unheld),
        "untold_happening": any(told.isdisjoint((kind, kind.rstrip("?"))) for kind in kinds),
        "no_happening": not kinds,
        "taken_up": max(taken_up, default=0) / (len(fresh) + 1),
        "attributed": bool(cues.found(Cue.ATTRIBUTION, item.title.raw)),
        "hedged": cues.is_hedged(item),
        "colour": bool(cues.found(Cue.COLOUR, item.title.raw)),
        "length": np.log(len(words.terms(headline)) + 1),
        "headline_unheld": shares[0],
        "headline_untitled": _unheld_share(headline, held, index, "title"),
        "text_unheld": whole,
        "new_names": min(len(names), 2),
        "new_figure": bool(figures[0]),
        "nearest_wording": wording,
        "held": np.log(len(held.profiles)),
        "later_day": profile.day - held.profiles[0].day > 0.5,
        "new_turn": any(new_cues(cue, headline, held) for cue in turns),
        "comment": bool(cues.found(Cue.COMMENT, item.title.raw)),
    }
    features |= {MEANING: meaning} if meaning > -1 else {}
    # The headline, unless it is old news and a later sentence is not.
    best = max(range(len(said)), key=lambda at: shares[at] + 0.3 * bool(figures[at]))
    at = best if shares[0] < 0.1 and not figures[0] else 0
    return Novelty(
        statement=said[at],
        news=[*figures[at], *names] if at == 0 else figures[at],
        new_figure=bool(figures[at]),
        is_copy=whole < 0.05 and shares[0] == 0 and not any(figures),
        in_young_story=0 < sum(profile.day - each.day > 0.5 for each in held.profiles) <= _YOUNG,
        features={name: float(value) for name, value in features.items()},
    )


def new_cues(cue: Cue, text: str, held: Held) -> list[str]:
    return [phrase for phrase in cues.found(cue, text) if not held.has_headlined(phrase)]


def new_figures(sentence: str, held: Held) -> list[str]:
    """The quantities whose digits the story lacks, however they were written or rounded."""
    return [
        quantity.text
        for quantity in quantities.find(sentence)
        if not quantity.vague
        and not _INCIDENTAL.fullmatch(quantity.unit)
        and not quantity.text.endswith(("st", "nd", "rd", "th"))
        and not any(held.has("numbers", form) for form in _forms(quantity))
        and not any(_rounds(quantity, quote) for _, quote in held.changes[-20:])
    ]


def _forms(quantity: quantities.Quantity) -> list[str]:
    plain = f"{abs(quantity.value).normalize():f}"
    return [plain, *profiles.numbers_in(quantity.text)]


def _rounds(quantity: quantities.Quantity, quote: str) -> bool:
    """ "Nearly 500" repeats 487; 12 does not repeat 11."""
    round_figure = bool(re.fullmatch(r"[1-9]\d?0+", f"{quantity.value:f}"))
    slack = abs(quantity.value) / 12 if round_figure and quantity.value >= 100 else 0
    return any(abs(known.value - quantity.value) <= slack for known in quantities.find(quote))


def _unheld_share(sentence: str, held: Held, index: Index, channel: str = "words") -> float:
    weights = {term: index.rarity("words", term) for term in words.terms(sentence)}
    unheld = sum(weight for term, weight in weights.items() if not held.has(channel, term))
    return unheld / (sum(weights.values()) or 1)


def _nearest(profile: Profile, held: Held) -> tuple[float, float]:
    """How like the item the most alike of the story's items is, in meaning and in words."""
    own = set(profile.slots[_TITLE].tolist())
    recent = held.profiles[-300:]
    shared = (len(own.intersection(each.slots[_WORDS].tolist())) for each in recent)
    meanings = [each.embedding for each in recent if each.embedding is not None]
    meaning = (
        np.max(np.array(meanings) @ profile.embedding)
        if meanings and profile.embedding is not None
        else -1
    )
    return float(meaning), max(shared) / (len(own) or 1)
