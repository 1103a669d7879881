"""Finds the line on which a TOML document sets a key. No parser keeps positions."""

import bisect
import tomllib
from collections.abc import Sequence
from typing import Any

Key = Sequence[str | int]


def line_of(document: str, key: Key) -> int:
    """Return the first line of the statement that sets `key`, in a document that holds it.

    The shortest beginning of the document that holds the key ends with that statement. This leaves
    quoting, dotted keys and multi-line values to the real parser.
    """
    lines = document.split("\n")

    def last_whole(count: int) -> tuple[int, dict[str, Any]]:
        while True:
            try:
                return count, tomllib.loads("\n".join(lines[:count]) + "\n")
            except tomllib.TOMLDecodeError:
                count -= 1

    end = bisect.bisect_left(range(len(lines)), True, key=lambda n: holds(last_whole(n)[1], key))
    return last_whole(max(end - 1, 0))[0] + 1


def holds(data: Any, key: Key) -> bool:
    for part in key:
        try:
            data = data[part]
        except (LookupError, TypeError):
            return False
    return True
