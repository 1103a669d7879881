"""Lists that come a page at a time."""

from collections.abc import Callable, Sequence
from typing import Generic, Self, TypeVar

from signalforge_shared.domain.record import Record

T = TypeVar("T")


class Page(Record, Generic[T]):
    results: list[T]
    next: str | None = None
    """The `cursor` that gives the next page, or null at the end."""

    def holding(self, results: list[T]) -> Self:
        return self.model_copy(update={"results": results})


def cut(found: Sequence[T], limit: int, cursor_of: Callable[[T], object]) -> Page[T]:
    """`found` has one more than the limit if there is another page."""
    more = len(found) > limit
    return Page(
        results=list(found[:limit]), next=str(cursor_of(found[limit - 1])) if more else None
    )
