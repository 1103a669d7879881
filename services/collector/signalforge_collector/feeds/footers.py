"""What a publisher puts under each entry, told by its form and so in any language."""

import re
from collections import Counter
from collections.abc import Sequence

import lxml.html

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_shared import addresses
from signalforge_shared.text import words
from signalforge_shared.untrusted import Untrusted, printable

_TITLE, _SITE = "\0", "\1"  # they stand for an entry's own title and the site's name in a line
_MOST_LINES = 4
_LONGEST = 400
_LONGEST_CREDIT = 70  # what "The post … appeared first on …" has besides the title and the site
_LONGEST_OPENING = 40  # what stands before the link: "The post ", "Lire la suite sur "
_LONGEST_ENDING = 120
_MARKUP_READ = 2000  # characters, from the end
_FEWEST_REPEATS = 3
_LONGEST_NAME = 4  # words
_SENTENCE_END = re.compile(r"[.!?…][\]”\"»)]* |[。！？][」』）]*")
_NUMBER = re.compile(r"\d")  # a sentence that has one of its own is news
_STOPS = " .。"


def removed(
    entries: Sequence[Entry], markups: Sequence[str], site_names: Sequence[str]
) -> list[Untrusted]:
    """Each entry's text without its footer. `markups` has the HTML that each was read from.

    A footer is the last lines or the last sentence, if most entries end so. It is also a last
    sentence that only credits the entry to the site, or only links to the entry itself.
    """
    titles = [entry.title.raw for entry in entries]
    texts = _without_common_lines(entries, site_names)
    texts = [
        _without_credit(_without_own_link(text, entry, html, site_names), title, site_names)
        for text, entry, html, title in zip(texts, entries, markups, titles, strict=True)
    ]
    return [
        entry.text if text == entry.text.raw else Untrusted(text)
        for entry, text in zip(entries, _without_common_sentence(texts, titles), strict=True)
    ]


def _without_common_lines(entries: Sequence[Entry], site_names: Sequence[str]) -> list[str]:
    endings = [_ending(entry) for entry in entries]
    repeats = Counter(line for ending in endings for line in set(ending))

    def is_footer(line: str, *, is_all: bool) -> bool:
        if len(line) > _LONGEST or (is_all and _TITLE not in line):
            return False
        enough = 2 if any(name in line for name in (_TITLE, *site_names)) else _FEWEST_REPEATS
        return repeats[line] >= enough and repeats[line] > len(entries) / 2

    texts = []
    for entry, ending in zip(entries, endings, strict=True):
        text = entry.text.raw
        for line in reversed(ending):
            if not is_footer(line, is_all="\n" not in text):
                break
            text = text.rpartition("\n")[0]
        texts.append(text)
    return texts


def _ending(entry: Entry) -> list[str]:
    lines = entry.text.raw.rsplit("\n", _MOST_LINES)[-_MOST_LINES:]
    return [_masked(line, entry.title.raw) for line in lines]


def _masked(line: str, title: str) -> str:
    return line.replace(title, _TITLE) if title else line


def _without_credit(text: str, title: str, site_names: Sequence[str]) -> str:
    """In any language, "The post TITLE appeared first on SITE" names the two in that order."""
    line = _masked(text.rpartition("\n")[2], title)
    if not (named := [name for name in site_names if name in line.partition(_TITLE)[2]]):
        return text
    site = max(named, key=len)
    sentence = _SENTENCE_END.split(line.replace(site, _SITE).rstrip(_STOPS))[-1]
    opening, _, after = sentence.partition(_TITLE)
    if _SITE not in after or len(sentence) > _LONGEST_CREDIT or _NUMBER.search(sentence):
        return text
    rest = text.rpartition(sentence.replace(_SITE, site).replace(_TITLE, title))[0].rstrip()
    # Where the sentence may well be news, only the footer's commonest form counts.
    if _may_be_a_name(title):
        is_credit = bool(opening) and " " in title and after.endswith(_SITE)
    else:
        is_credit = bool(rest) or after.endswith(_SITE)
    return rest if is_credit else text


def _may_be_a_name(title: str) -> bool:
    """A sentence of news can hold "Atlas" or "Atlas Pro Max", but hardly a whole headline."""
    spaced = title.split()
    if not title.isascii() and len(words.terms(title)) > _LONGEST_NAME:
        return False  # as in Chinese, which sets no words apart
    return len(spaced) <= 2 or (len(spaced) <= _LONGEST_NAME and not any(map(str.islower, spaced)))


def _without_own_link(text: str, entry: Entry, html: str, site_names: Sequence[str]) -> str:
    """A closing sentence that does no more than link to its own entry is the feed's."""
    for label in reversed(_own_links(html, entry.url)):
        before, found, after = text.rpartition(label)
        if not found or "\n" in after or len(after) > _LONGEST_ENDING:
            continue
        opening = _SENTENCE_END.split(before.rpartition("\n")[2])[-1]
        if _only_links(opening, label, after, entry.title.raw, site_names):
            text = before.removesuffix(opening).rstrip() or text
        elif not _letters(after) and after.strip() not in (".", "。"):
            text = before.rstrip() or text  # a "Read more" after a teaser that has no stop
    return text


def _only_links(
    opening: str, label: str, after: str, title: str, site_names: Sequence[str]
) -> bool:
    """In "Our annual report shows a loss", a link on "annual report" is a part of the news."""
    if len(opening) > _LONGEST_OPENING or _NUMBER.search(opening):
        return False
    if not _letters(after):  # "Read more", or "Lire la suite sur" and a name
        return not (opening and label[0].islower())
    is_title = _letters(label) == _letters(title)
    if after.rstrip(_STOPS).endswith(tuple(site_names)):
        return is_title or not opening
    return is_title and not (_may_be_a_name(title) or _NUMBER.search(after))


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)


def _own_links(html: str, url: str) -> list[str]:
    """The words of the closing links that lead to the entry's page, and not to a place in it."""
    tail = printable(html[-_MARKUP_READ:])
    if not url or url.partition("?")[0].partition("//")[2] not in tail:
        return []
    page, labels = addresses.canonical(url), []
    for link in lxml.html.document_fromstring(f"<div>{tail}").iter("a"):
        target = re.sub(r"#more\S*", "", link.get("href", ""))
        label = markup.title(link.text_content()).raw
        if label and "//" not in label and addresses.canonical(target) == page:
            labels.append(label)
    return labels


def _without_common_sentence(texts: Sequence[str], titles: Sequence[str]) -> list[str]:
    closing = [
        _last_sentence(_masked(text[-_LONGEST:].rpartition("\n")[2], title))
        for text, title in zip(texts, titles, strict=True)
    ]
    repeats = Counter(closing)
    enough = max(_FEWEST_REPEATS, len(texts) // 2 + 1)
    # Entries that are the same throughout share their news, and not a footer.
    if len(set(texts)) < enough:
        return list(texts)
    return [
        text.removesuffix(last.replace(_TITLE, title)).rstrip() if repeats[last] >= enough else text
        for text, title, last in zip(texts, titles, closing, strict=True)
    ]


def _last_sentence(line: str) -> str:
    """Or "" if the line has only one."""
    ends = [end.end() for end in _SENTENCE_END.finditer(line) if end.end() < len(line)]
    return line[ends[-1] :] if ends else ""
