"""The lines that a publisher puts under each entry, told by their form and so in any language."""

from collections import Counter
from collections.abc import Sequence

from signalforge_collector.entries import Entry
from signalforge_shared.untrusted import Untrusted

_TITLE = "\0"  # stands for an entry's own title in a line
_MOST_LINES = 4
_LONGEST = 400
_LONGEST_CREDIT = 70  # what "The post … appeared first on …" has besides the title and the site
_FEWEST_REPEATS = 3


def removed(entries: Sequence[Entry], site: str) -> list[Untrusted]:
    """Each entry's text without its footer.

    That is the last lines, if they name both the entry and the site, or if most entries end so.
    """
    endings = [_ending(entry) for entry in entries]
    repeats = Counter(line for ending in endings for line in set(ending))

    def is_footer(line: str, *, is_all: bool) -> bool:
        names_site = bool(site) and site in line
        if len(line) > _LONGEST or (is_all and _TITLE not in line):
            return False
        if names_site and _TITLE in line and len(line) - len(site) <= _LONGEST_CREDIT:
            return not is_all or line.rstrip(" .。").endswith(site)
        enough = 2 if names_site or _TITLE in line else _FEWEST_REPEATS
        return repeats[line] >= enough and repeats[line] > len(entries) / 2

    texts = []
    for entry, ending in zip(entries, endings, strict=True):
        lines = entry.text.raw.split("\n")
        for line in reversed(ending):
            if not is_footer(line, is_all=len(lines) == 1):
                break
            lines.pop()
        texts.append(Untrusted("\n".join(lines)))
    return texts


def _ending(entry: Entry) -> list[str]:
    lines = entry.text.raw.split("\n")[-_MOST_LINES:]
    return [line.replace(entry.title.raw, _TITLE, 1) for line in lines] if entry.title else lines
