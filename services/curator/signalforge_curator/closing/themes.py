"""Finds themes: phrases that recur in the headlines of separate, small, related stories."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from signalforge_curator.closing import trends
from signalforge_curator.closing.trends import Recent, Theme
from signalforge_curator.local import cues
from signalforge_curator.local.cues import Cue
from signalforge_curator.memory import Memory
from signalforge_curator.search.profiles import CHANNELS, slot_of
from signalforge_shared.text import words
from signalforge_shared.text.words import FUNCTION_WORDS, HAN

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]+|[^A-Za-z\s-]")
_HAN_RUN = re.compile(f"(?:(?![的了是在和與及])[{HAN}]){{4,}}")  # a particle ends a phrase
_BRAND = re.compile("[a-z][A-Z]")
_MOST_STORIES = 25  # more than this in a week is a beat, not a trend
_RELATED = 0.26
_RETOLD = 0.3
_BURST = 2.0  # times its rate before this week
_NAME = 0.8  # of its spellings: some headlines capitalise every word
_CONSIDERED = 300


def find(recent: Sequence[Recent], memory: Memory) -> list[Theme]:
    """The strongest first."""
    small = [s for s in recent if trends.is_small(s) and memory.rows_of.get(s.story_id)]
    leads = [story for story in recent if story.led and len(story.publishers) > 1]
    bearers: defaultdict[tuple[str, ...], list[Recent]] = defaultdict(list)
    spellings: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for story in small:
        for key, phrase in dict(_phrases(story.title)).items():
            bearers[key].append(story)
            spellings[key][phrase] += 1
    newest = max((story.date for story in recent), default=None)
    told = {key for story in leads for key, _ in _phrases(story.title)}
    recurring = [
        key
        for key, stories in bearers.items()
        if trends.FEWEST_STORIES <= len(stories) <= _MOST_STORIES
        and stories[-1].date == newest
        and key not in told
    ]
    weighing = _Weighing(memory, leads)
    scored = []
    for key in sorted(recurring, key=lambda key: -len(bearers[key]))[:_CONSIDERED]:
        stories, cohesion = weighing.related(bearers[key])
        label = _label(spellings[key])
        if (
            not _is_name(spellings[key])
            and not cues.found(Cue.DEAL, label)
            and not trends.problem_with(label, stories)
            and weighing.is_rising(key, len(stories))
        ):
            scored.append((cohesion * len(stories) ** 0.5, Theme(label, stories)))
    return [theme for _, theme in sorted(scored, key=lambda pair: -pair[0])]


def _phrases(title: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Two content words in a row, or four Chinese characters, each with its terms."""
    for pair in itertools.pairwise(_WORD.findall(title)):
        if all(len(word) > 1 and word.lower() not in FUNCTION_WORDS for word in pair):
            yield tuple(map(words.stem, pair)), " ".join(pair)
    for run in _HAN_RUN.findall(title):
        for at in range(len(run) - 3):
            yield (run[at : at + 2], run[at + 2 : at + 4]), run[at : at + 4]


def _is_name(spellings: Counter[str]) -> bool:
    """Two words that are nearly always capitalised are a name, and news of one name is no theme."""
    as_name = sum(
        count
        for phrase, count in spellings.items()
        if _BRAND.search(phrase)
        or all(word[0].isupper() and not word.isupper() for word in phrase.split())
    )
    return as_name >= _NAME * spellings.total()


def _label(spellings: Counter[str]) -> str:
    """As it is written within a sentence, since some headlines capitalise every word."""
    label = min(spellings, key=lambda phrase: (sum(map(str.isupper, phrase)), -spellings[phrase]))
    return label[0].upper() + label[1:] if label.split()[0].islower() else label


class _Weighing:
    def __init__(self, memory: Memory, leads: Sequence[Recent]) -> None:
        self._memory = memory
        self._leads = [row for story in leads for row in memory.rows_of.get(story.story_id, [])[:5]]
        self._week_began = (memory.now - trends.WINDOW).timestamp() / 86_400
        earlier = [each for each in memory.index.profiles if each.day <= self._week_began]
        self._weeks_before = (
            self._week_began - min((p.day for p in earlier), default=self._week_began)
        ) / 7
        self._earlier = memory.index.vectors(CHANNELS.index("title"), earlier).T.tocsr()

    def related(self, stories: list[Recent]) -> tuple[list[Recent], float]:
        """Those that are about one thing and are no lead story retold, and how alike they are."""
        rows = [self._memory.rows_of[story.story_id][0] for story in stories]
        alike = self._memory.index.likeness_between(rows, rows + self._leads)
        among, retelling = alike[:, : len(rows)], alike[:, len(rows) :].max(axis=1, initial=0)
        fit = (among.sum(axis=1) - among.diagonal()) / (len(rows) - 1)
        # Words alone give lower figures than words with meaning.
        scale = 1 if self._memory.index.embedded[rows].all() else 0.25
        kept = np.flatnonzero((fit >= _RELATED * scale) & (retelling < _RETOLD))
        return [stories[at] for at in kept], float(fit[kept].mean()) if len(kept) else 0

    def is_rising(self, key: tuple[str, ...], this_week: int) -> bool:
        starts, items = self._earlier.indptr, self._earlier.indices
        first, second = (items[starts[slot_of(term)] : starts[slot_of(term) + 1]] for term in key)
        return this_week >= _BURST * len(np.intersect1d(first, second)) / max(self._weeks_before, 1)
