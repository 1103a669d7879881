"""Carries a feed's long texts around feedparser, in which most of a long entry's time would go.

It makes several calls for each "&lt;", and looks up each character of a text that is not ASCII.
"""

import html
import re
from typing import Any

_SHORTEST = 2000
# Any other CDATA section is matched too, so that what is in it is not taken for an element.
_TEXT = re.compile(
    r"(?P<tag><(?:description|summary|content(?::encoded)?)(?:\s[^<>]*)?(?<!/)>)\s*"
    r"(?:<!\[CDATA\[(?P<literal>(?:[^\]]+|\](?!\]>))*+)\]\]>\s*|(?P<escaped>[^<]*+))"
    r"(?=</(?:description|summary|content))"
    r"|<!\[CDATA\[(?:[^\]]+|\](?!\]>))*+"
)
_OTHER_AMPERSAND = re.compile(r"&(?!(?:lt|gt|amp|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_BEYOND_LATIN_1 = re.compile(r"[^\x00-\xff]")


class LongTexts:
    def __init__(self) -> None:
        self._by_ticket: dict[str, str] = {}

    def take_from(self, document: str) -> str:
        """The document with a ticket in place of each long text."""
        return _TEXT.sub(self._take, document)

    def return_to(self, entry: Any) -> None:
        if summary := self._by_ticket.get(dict(entry).get("summary", "")):
            entry["summary"] = summary
        for detail in (*entry.get("content", []), entry.get("summary_detail") or {}):
            if text := self._by_ticket.get(detail.get("value", "")):
                detail["value"] = text

    def _take(self, found: re.Match[str]) -> str:
        text = found["literal"] or found["escaped"] or ""
        if len(text) < _SHORTEST or "xhtml" in found["tag"]:
            return found.group()
        if found["escaped"]:
            if _OTHER_AMPERSAND.search(text):  # a flaw, for feedparser to make the best of
                return found.group()
            text = _unescaped(text)
        # Only such a text can be in base 64, or encoded twice, and feedparser mends both.
        if not _BEYOND_LATIN_1.search(text):
            return found.group() if "]]>" in text else f"{found['tag']}<![CDATA[{text}]]>"
        ticket = f"\ue001{len(self._by_ticket)}"  # no feed has a use for this private character
        self._by_ticket[ticket] = text.strip()
        return found["tag"] + ticket


def _unescaped(text: str) -> str:
    """Replacing the commonest references first spares a call for each of them."""
    return html.unescape(text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"'))
