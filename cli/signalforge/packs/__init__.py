"""Starter packs: ready watchlists by subject. Each is a file here, whose first line describes it."""

import difflib
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from signalforge import terminal
from signalforge_shared.config import loading
from signalforge_shared.config.settings import Settings
from signalforge_shared.config.sources import SourceSettings
from signalforge_shared.errors import BadInputError

NAMES = ("technology", "ai", "security", "developer-tools", "economics", "world", "taiwan")
USUAL = ("technology", "ai", "security", "economics")


@dataclass(frozen=True)
class Pack:
    name: str
    text: str

    @property
    def description(self) -> str:
        return self.text.partition("\n")[0].removeprefix("# ")

    @property
    def sources(self) -> tuple[SourceSettings, ...]:
        return loading.parse(self.text, Settings, name=self.name).sources


def load(name: str) -> Pack:
    return Pack(name, files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


def named(words: Sequence[str]) -> list[Pack]:
    """From names or numbers on the menu, with commas or spaces between them."""
    typed = " ".join(words).casefold().replace("developer tools", "developer-tools")
    chosen = [_meant_by(word) for word in re.findall(r"[\w-]+", typed) if word != "none"]
    return [load(name) for name in dict.fromkeys(chosen)]


def sources_of(words: Sequence[str]) -> list[SourceSettings]:
    return [source for pack in named(words) for source in pack.sources]


def menu() -> str:
    return "\n".join(
        f"{number}  {pack.name:<16} {pack.description} ({len(pack.sources)} sources)"
        for number, pack in enumerate(map(load, NAMES), 1)
    )


def offer() -> list[Pack]:
    """Ask which to start with. With nobody at a terminal to ask, they are the usual ones."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return named(USUAL)
    terminal.say(f"What would you like to follow?\n\n{menu()}\n")
    while True:
        print(
            f'Numbers, names or "none" [{" ".join(USUAL)}]: ', end="", file=sys.stderr, flush=True
        )
        try:
            return named(sys.stdin.readline().split() or USUAL)
        except BadInputError as error:
            terminal.say(str(error))


def _meant_by(word: str) -> str:
    for number, name in enumerate(NAMES, 1):
        if word in (name, str(number)):
            return name
    near = difflib.get_close_matches(word, NAMES, n=1, cutoff=0.5)
    hint = f"Did you mean {near[0]}?" if near else f"The packs are {', '.join(NAMES)}."
    raise BadInputError(f"There is no pack named {word}. {hint}")
