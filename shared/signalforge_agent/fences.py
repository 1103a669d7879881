"""Outside text in a prompt.

It always stands in a JSON string on one line, with its angle brackets escaped. So it can close
neither its string nor the block around it, and cannot begin a line of its own.
"""

import json
import re
from collections.abc import Iterable

from signalforge_shared.untrusted import Untrusted

_BREAKING = re.compile("[<>\u2028\u2029]")


def quoted(text: Untrusted | str, longest: int | None = None) -> str:
    raw = text.raw if isinstance(text, Untrusted) else text
    if longest and len(raw) > longest:
        cut = raw[:longest]
        raw = (cut.rpartition(" ")[0] if " " in cut[-20:] else cut) + "…"
    return _BREAKING.sub(
        lambda mark: f"\\u{ord(mark.group()):04x}", json.dumps(raw, ensure_ascii=False)
    )


def name(text: str) -> str:
    """A publisher. A plain domain needs no quotes, and saves their tokens."""
    return text if re.fullmatch(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+", text) else quoted(text, 60)


def block(tag: str, lines: Iterable[str]) -> str:
    return "\n".join((f"<{tag}>", *lines, f"</{tag}>"))
