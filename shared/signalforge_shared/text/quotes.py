"""A quote's marks and spacing: finding it in spite of them, and tidying them for a reader."""

import re

_ALIKE = ("'‘’`", '"“”', "-‐‑–—")


def locate(quote: str, wording: str) -> str:
    """The quote as the wording spells it, or as it was given if the wording does not have it."""
    quote = quote.strip()
    if quote in wording:
        return quote
    pattern = r"\s+".join("".join(map(_either, word)) for word in quote.split())
    found = re.search(pattern, wording)
    return found.group() if found else quote


def _either(character: str) -> str:
    marks = next((marks for marks in _ALIKE if character in marks), None)
    return f"[{re.escape(marks)}]" if marks else re.escape(character)


def without_stray_spaces(text: str) -> str:
    """Feeds that strip their own links leave a space behind each: "the Gazette , which"."""
    return re.sub(r"(?<=\S) +(?=[,.;](?: |$))(?!\. \.)", "", text)
