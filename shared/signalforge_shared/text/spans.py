"""A place in a text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """`text` is the characters from `start` up to `end` of the string that was searched."""

    start: int
    end: int
    text: str

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def trimmed(text: str, start: int, end: int) -> Span:
    """That part of the text, without the space around it."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    part = part.strip()
    return Span(start, start + len(part), part)
