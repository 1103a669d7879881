"""What a security story must tell: its flaw's CVE, the fixed version, and whether it is exploited."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from signalforge_editor.local import sentences
from signalforge_editor.local.sentences import Sentence
from signalforge_shared.domain.items import Item
from signalforge_shared.text import statements

_CVE = re.compile(r"\bCVE-\d{4}-\d{4,}", re.ASCII)
_VERSION = r"(?<![\d.])\d+(?:\.\d+)+"
_FIXING = (
    r"\b(?:fix(?:e[ds])?|patch(?:e[ds])?|(?:upgrade|update) to)\b|修補|修復|[升更][級新][至到]"
)
_FIX = re.compile(
    rf"(?:{_FIXING}).{{0,80}}{_VERSION}|{_VERSION}.{{0,20}}(?:{_FIXING})|\bfixed in\b"
    r"|\bno (?:fix|fixed version|patch)\b",
    re.IGNORECASE,
)
# That a flaw "could be exploited" says what it is, and not whether anybody has used it.
_EXPLOITED = re.compile(
    r"(?<!\bbe )(?<!\bif )(?<!\bwhen )(?<!successfully )\bexploited\b|\bin the wild\b"
    r"|\b(?:active|of|under) exploitation\b|\b(?:are|been|actively) exploiting\b|遭.{0,8}利用",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(?:no|not|never|unaware)\b|n['’]t\b|[未沒無]", re.IGNORECASE)

# In the order of telling. The name comes last, because the other two mostly give it as well.
DETAILS = (_FIX, _EXPLOITED, _CVE)


@dataclass(frozen=True)
class Flaw:
    cve: str
    sentences: list[Sentence]
    """Those that can only be about this flaw, the most trustworthy first."""

    def is_told(self, detail: re.Pattern[str], said: Iterable[str]) -> bool:
        return any(
            detail.search(text) and set(_CVE.findall(text)) <= {self.cve}
            if detail is not _CVE
            else self.cve in _CVE.findall(text)
            for text in said
        )

    def stating(self, detail: re.Pattern[str]) -> list[Sentence]:
        """A source that knows of a fix or an attack knows more than one that does not."""
        found = [
            sentence
            for sentence in self.sentences
            if detail.search(sentence.span.text)
            and sentences.is_quotable_anywhere(sentence.span.text)
        ]
        return sorted(found, key=lambda sentence: bool(_NEGATION.search(sentence.span.text)))

    def is_outdated(self, text: str) -> bool:
        """Whether it denies a fix or an attack that another source reports."""
        return bool(_NEGATION.search(text)) and any(
            not _NEGATION.search(sentence.span.text)
            for detail in (_FIX, _EXPLOITED)
            if detail.search(text)
            for sentence in self.stating(detail)
        )


def of(items: Sequence[Item], headline: str) -> Flaw | None:
    """The flaw that the headline names, or else the one that more items name than any other."""
    named = {item.id: set(_CVE.findall(item.wording.raw)) for item in items}
    counts = Counter(_CVE.findall(headline)[:1] or (cve for own in named.values() for cve in own))
    leaders = [cve for cve, count in counts.items() if count == max(counts.values())]
    if len(leaders) != 1:
        return None
    about = []
    for item in sorted(items, key=lambda item: (not item.firsthand, -item.published.timestamp())):
        for place, span in enumerate(statements.in_wording(item.wording.raw)[1:]):
            # In an item on several flaws, a sentence that names none could mean any of them.
            if (set(_CVE.findall(span.text)) or named[item.id]) == set(leaders):
                about.append(Sentence(item, span, place))
    return Flaw(leaders[0], about)
