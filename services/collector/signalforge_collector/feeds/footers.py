"""What a publisher puts under each entry, told by its form and so in any language."""

import re
from collections import Counter
from collections.abc import Sequence

import lxml.html

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_shared import addresses
from signalforge_shared.untrusted import Untrusted, printable

_TITLE = "\0"  # stands for an entry's own title in a line
_MOST_LINES = 4
_LONGEST = 400
_LONGEST_CREDIT = 70  # what "The post … appeared first on …" has besides the title and the site
_LONGEST_OPENING = 40  # what stands before the link: "The post ", "Lire la suite sur "
_LONGEST_ENDING = 120
_MARKUP_READ = 2000  # characters, from the end
_FEWEST_REPEATS = 3
_SENTENCE_END = re.compile(r"[.!?…][\]”\"»)]* |[。！？][」』）]*")


def removed(entries: Sequence[Entry], markups: Sequence[str], site: str) -> list[Untrusted]:
    """Each entry's text without its footer. `markups` has the HTML that each was read from.

    A footer is the last lines, if they name both the entry and the site, or link to the entry
    itself, or if most entries end so. It is the last sentence, if most entries end with that.
    """
    texts = _without_lines(entries, site)
    texts = [_without_own_link(*each) for each in zip(texts, entries, markups, strict=True)]
    return [Untrusted(text) for text in _without_common_sentence(texts)]


def _without_lines(entries: Sequence[Entry], site: str) -> list[str]:
    endings = [_ending(entry) for entry in entries]
    repeats = Counter(line for ending in endings for line in set(ending))

    def is_footer(line: str, *, is_all: bool) -> bool:
        names_site = bool(site) and site in line
        if len(line) > _LONGEST or (is_all and _TITLE not in line):
            return False
        if names_site and _TITLE in line and len(line) - len(site) <= _LONGEST_CREDIT:
            return not is_all or (line.rstrip(" .。").endswith(site) and not _last_sentence(line))
        enough = 2 if names_site or _TITLE in line else _FEWEST_REPEATS
        return repeats[line] >= enough and repeats[line] > len(entries) / 2

    texts = []
    for entry, ending in zip(entries, endings, strict=True):
        lines = entry.text.raw.split("\n")
        for line in reversed(ending):
            if not is_footer(line, is_all=len(lines) == 1):
                break
            lines.pop()
        texts.append("\n".join(lines))
    return texts


def _ending(entry: Entry) -> list[str]:
    lines = entry.text.raw.split("\n")[-_MOST_LINES:]
    return [line.replace(entry.title.raw, _TITLE, 1) for line in lines] if entry.title else lines


def _without_own_link(text: str, entry: Entry, html: str) -> str:
    """An article does not link to itself, so a closing sentence that does is the feed's own."""
    for label in reversed(_own_links(html, entry.url)):
        before, found, after = text.rpartition(label)
        if not found or "\n" in after or len(after) > _LONGEST_ENDING:
            continue
        line = before.rpartition("\n")[2]
        opening = _SENTENCE_END.split(line)[-1]
        if len(opening) <= _LONGEST_OPENING:
            text = before.removesuffix(opening).rstrip() or text
        elif not re.search(r"\w", after) and after.strip() not in (".", "。"):
            text = before.rstrip()  # a "Read more" after a teaser that has no stop
    return text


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


def _without_common_sentence(texts: Sequence[str]) -> list[str]:
    closing = [_last_sentence(text[-_LONGEST:].rpartition("\n")[2]) for text in texts]
    repeats = Counter(closing)
    enough = max(_FEWEST_REPEATS, len(texts) // 2 + 1)
    # Entries that are the same throughout share their news, and not a footer.
    if len(set(texts)) < enough:
        return list(texts)
    return [
        text.removesuffix(last).rstrip() if repeats[last] >= enough else text
        for text, last in zip(texts, closing, strict=True)
    ]


def _last_sentence(line: str) -> str:
    """Or "" if the line has only one."""
    ends = [end.end() for end in _SENTENCE_END.finditer(line) if end.end() < len(line)]
    return line[ends[-1] :] if ends else ""
