"""What commands say on standard error, and text made safe to show in a terminal."""

import io
import re
import sys
import time
from types import TracebackType
from typing import Self

# Control characters start escape sequences, and direction overrides disguise what follows them.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SECONDS_BETWEEN_LOGGED_UPDATES = 10


def inert(text: str) -> str:
    """The text without anything that a terminal would obey. Tabs and newlines stay."""
    return _ACTIVE.sub("", text)


def say(message: str) -> None:
    """Tell the user of progress. Results go to standard output instead."""
    clear_line = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(clear_line + inert(message), file=sys.stderr, flush=True)


def error(message: str) -> None:
    say(f"Error: {message}")


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 item`, `1,200 items`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def use_utf8() -> None:
    """Briefs and exports are UTF-8 whatever the locale, which under cron is often ASCII."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


class Progress:
    """One line that is rewritten in a terminal, and repeated now and then in a log."""

    def __init__(self) -> None:
        self._shown = ""
        self._shown_at = time.monotonic()

    def update(self, message: str) -> None:
        if message == self._shown:
            return
        if sys.stderr.isatty():
            print(f"\r\x1b[K{inert(message)}", end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self._shown_at >= _SECONDS_BETWEEN_LOGGED_UPDATES:
            say(message)
        else:
            return
        self._shown, self._shown_at = message, time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
