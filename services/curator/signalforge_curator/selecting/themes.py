"""Finds themes: phrases that more and more separate pieces of real news have in their headlines."""

import datetime
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from signalforge_curator.matching.known import Known
from signalforge_curator.selecting import trends
from signalforge_curator.selecting.trends import Recent, Theme
from signalforge_curator.understanding import profiles
from signalforge_shared.text import words
from signalforge_shared.text.words import FUNCTION_WORDS, HAN

Key = tuple[str, ...]

_TOKEN = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+)*|[^A-Za-z\s]")
_HAN_RUN = re.compile(f"(?:(?![的了是在和與及])[{HAN}]){{4,}}")  # a particle ends a phrase
_WORDS_IN_A_PHRASE = (2, 3)
_CHARACTERS_IN_A_PHRASE = (4, 5, 6)

_FEWEST_STORIES = 4
_SHARE_OF_FLOOR = 0.3  # a story counts if its consequence is at least this share of the floor
_LATELY = 3  # days
_RISE = 3.0  # times its earlier rate
_IMAGINED_BEFORE = 0.5  # stories, so that absence from a short history proves no rise
_SHARED_NAME = 0.5  # of its headlines: with more, it is news of one subject, and no theme
_MOST_ALIKE = 0.45  # stories that are more alike than this are parts of one affair
_LEAST_ALIKE_IN_MEANING = 0.3


def find(recent: Sequence[Recent], known: Known, floor: float) -> list[Theme]:
    """The largest first, and no story in two of them."""
    news = [story for story in recent if story.item_id in known.row_of]
    bearers: defaultdict[Key, list[Recent]] = defaultdict(list)
    spellings: defaultdict[Key, list[tuple[str, bool]]] = defaultdict(list)
    for story in news:
        for key, (phrase, ends) in dict(_phrases(story.title)).items():
            bearers[key].append(story)
            spellings[key].append((phrase, ends))

    themes = []
    for key, stories in bearers.items():
        graded = [each for each in stories if each.consequence >= _SHARE_OF_FLOOR * floor]
        if (
            len(graded) >= _FEWEST_STORIES
            and (label := _label(spellings[key]))
            and not trends.problem_with(label, graded)
            and _is_rising(stories, news)
            and _are_separate_but_related(graded, known)
        ):
            themes.append(Theme(label, graded))

    taken: set[str] = set()
    distinct = []
    for theme in sorted(themes, key=lambda t: (-len(t.stories), -len(t.label), t.label)):
        if taken.isdisjoint(story.story_id for story in theme.stories):
            distinct.append(theme)
            taken.update(story.story_id for story in theme.stories)
    return distinct


def _phrases(title: str) -> Iterator[tuple[Key, tuple[str, bool]]]:
    """Each run of content words: its key, its spelling, and whether the run ends with it."""
    for is_content, tokens in itertools.groupby(_TOKEN.findall(title), _is_content):
        run = list(tokens) if is_content else []
        for length in _WORDS_IN_A_PHRASE:
            for end in range(length, len(run) + 1):
                part = run[end - length : end]
                yield tuple(map(words.stem, part)), (" ".join(part), end == len(run))
    for characters in _HAN_RUN.findall(title):
        for length in _CHARACTERS_IN_A_PHRASE:
            for end in range(length, len(characters) + 1):
                phrase = characters[end - length : end]
                yield (phrase,), (phrase, end == len(characters))


def _is_content(token: str) -> bool:
    return len(token) > 1 and token.lower() not in FUNCTION_WORDS


def _label(spellings: Sequence[tuple[str, bool]]) -> str | None:
    """As it is written within a sentence. A name is no label, nor is a phrase that always goes on,
    as "large language" does."""
    if not any(ends for _, ends in spellings):
        return None
    counts = Counter(phrase for phrase, _ in spellings)
    label = min(counts, key=lambda phrase: (sum(map(str.isupper, phrase)), -counts[phrase], phrase))
    if any(word[0].isupper() and not word.isupper() for word in label.split()[1:]):
        return None
    return label[0].upper() + label[1:]


def _is_rising(stories: Sequence[Recent], news: Sequence[Recent]) -> bool:
    """Whether it is a far larger share of the last days' news than of that before."""
    first, last = min(each.date for each in news), max(each.date for each in news)
    turn = max(last - datetime.timedelta(days=_LATELY), first)
    lately, all_lately = (sum(each.date > turn for each in some) for some in (stories, news))
    before, all_before = len(stories) - lately, len(news) - all_lately
    return lately > 0 and lately * all_before >= _RISE * (before + _IMAGINED_BEFORE) * all_lately


def _are_separate_but_related(stories: Sequence[Recent], known: Known) -> bool:
    names = Counter(
        name for each in stories for name in profiles.names_in(each.title) if name.isascii()
    )
    if max(names.values(), default=0) > _SHARED_NAME * len(stories):
        return False
    rows = [known.row_of[each.item_id] for each in stories]
    pairs = len(rows) * (len(rows) - 1)
    alike = known.index.likeness_between(rows, rows)
    if (alike.sum() - alike.trace()) / pairs > _MOST_ALIKE:
        return False
    meanings = known.index.embeddings[rows] @ known.index.embeddings[rows].T
    related = (meanings.sum() - meanings.trace()) / pairs >= _LEAST_ALIKE_IN_MEANING
    return bool(related or not known.index.embedded[rows].all())
