"""What a feed holds, whatever its format."""

from collections import Counter
from dataclasses import dataclass, field

from signalforge_collector.entries import Entry
from signalforge_shared.untrusted import Untrusted


@dataclass(frozen=True)
class Feed:
    title: Untrusted
    entries: list[Entry]
    dropped: Counter[str] = field(default_factory=Counter)
    originals: list[dict[str, object]] = field(default_factory=list)
    """Each entry in feedparser's form, with its markup and a service's own elements."""
