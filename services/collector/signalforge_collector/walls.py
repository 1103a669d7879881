"""Tells an article from what a site shows in its place: a consent form, a paywall, a bot check.

Their words differ with the language, but none of them is about the item. So a page is judged by
how much of the item's subject comes back in it, apart from the lines that only repeat the item.
"""

import re

from signalforge_collector import appeals
from signalforge_shared.text.words import FUNCTION_WORDS, HAN

# Chinese, katakana, Korean and Thai do not set their words apart, and are taken in pairs.
_UNSPACED = f"{HAN}\u30a1-\u30ff\uac00-\ud7af\u0e01-\u0e5b"
_HIRAGANA = "\u3041-\u309f"  # it spells Japanese grammar
_INDIC = "\u0900-\u0dff"  # its vowels are marks, which \w leaves out
_RUN = re.compile(f"[{_UNSPACED}]{{2,}}")
_WORD = re.compile(f"(?:[^\\W_{_UNSPACED}{_HIRAGANA}]|[{_INDIC}])+")
_STEM = 5  # letters: what follows is mostly inflection
_LONGEST_PARTICLE = 3  # letters: in any language, most words as short as this are grammar
# So are "dans" and "voor", and only for English is there a list.
_FOUR_LETTERS = re.compile(r"\b[a-zß-ÿа-я]{4}\b")
_ENGLISH_GRAMMAR = 0.25  # of a text's words

_LONGEST_WALL = 3000
_SIGNS_OF_A_LONG_WALL = 3
_USUAL_SHARE, _SUSPECT_SHARE = 0.2, 0.5
_FEWEST_OF_A_TEASER = 5
_ECHO_SHARE = 0.9


def article_in(page: str, title: str, teaser: str) -> str:
    """The page's text without a wall at its end, or "" if it is all wall, or about something else."""
    told = [title, f"{title} {teaser}"]
    if not _is_english(page):
        told = [_FOUR_LETTERS.sub("", each) for each in told]
    subject, given = map(_keys, told)
    lines = page.split("\n")
    if len(page) < _LONGEST_WALL:
        lines = _without_closing_wall(lines, given)
    else:  # a whole article may have an appeal in its middle, and go on
        while lines and not appeals.before_one(lines[-1]):
            lines.pop()
    echo = _keys(f"{title} {teaser}")
    # A wall may also quote the item within a sentence of its own.
    unquoted = (line.replace(title, "").replace(teaser.rstrip(" .…[]"), "") for line in lines)
    own = "\n".join(line for line in unquoted if _share(_keys(line), echo) < _ECHO_SHARE)
    found, signs = _keys(own), len(appeals.SIGN.findall(own[:_LONGEST_WALL]))
    if len(own) >= _LONGEST_WALL and signs < _SIGNS_OF_A_LONG_WALL:
        is_article = bool(found & given)
    else:
        needed = _SUSPECT_SHARE if signs else _USUAL_SHARE
        is_article = any(
            _share(keys, found) >= needed and len(keys & found) >= fewest
            for keys, fewest in ((subject, min(2, len(subject))), (given, _FEWEST_OF_A_TEASER))
        )
    return "\n".join(lines) if is_article else ""


def _without_closing_wall(lines: list[str], given: set[str]) -> list[str]:
    """A paywall often shows the opening paragraphs first."""
    news = [appeals.before_one(line) for line in lines]
    end = len(lines)
    while end and len(_keys(news[end - 1]) & given) < 2:
        end -= 1
    if end and (news[end - 1] != lines[end - 1] or news[end - 1].endswith(("…", "..."))):
        return [*lines[: end - 1], news[end - 1]]
    appealing = (place for place in range(end, len(lines)) if news[place] != lines[place])
    return lines[: next(appealing, len(lines))]


def _is_english(text: str) -> bool:
    spaced = text[:_LONGEST_WALL].lower().split()
    return sum(word in FUNCTION_WORDS for word in spaced) >= _ENGLISH_GRAMMAR * len(spaced)


def _keys(text: str) -> set[str]:
    """Cruder than `words.terms`, which knows only English and Chinese."""
    found = {
        word.lower()[:_STEM]
        for word in _WORD.findall(text)
        if len(word) > _LONGEST_PARTICLE or (len(word) > 1 and (word.isupper() or word.isdigit()))
        if word.lower() not in FUNCTION_WORDS
    }
    for run in _RUN.findall(text):
        found.update(run[at : at + 2] for at in range(len(run) - 1))
    return found


def _share(part: set[str], whole: set[str]) -> float:
    return len(part & whole) / len(part) if part else 0.0
