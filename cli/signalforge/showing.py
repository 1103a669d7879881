"""A brief on standard output: set for a terminal, or as Markdown or JSON."""

import sys
from enum import StrEnum

from rich.console import Console
from rich.padding import Padding
from rich.style import Style
from rich.text import Text

from signalforge_shared.domain.briefs import Brief
from signalforge_shared.rendering import layout, markdown

_WIDEST = 100
# Each kind's style, the blank lines above it, and its indent.
_SETTING = {
    "title": ("bold", 0, 0),
    "section": ("bold underline", 1, 0),
    "headline": ("bold cyan", 1, 0),
    "text": ("", 0, 0),
    "aside": ("dim", 0, 0),
    "warning": ("yellow", 0, 0),
    "bullet": ("", 0, 2),
    "subbullet": ("", 0, 4),
}


class Format(StrEnum):
    MARKDOWN = "md"
    JSON = "json"


def show(brief: Brief, form: Format | None, *, quotes: bool = False) -> None:
    if form is Format.JSON:
        print(brief.model_dump_json(indent=2))
    elif form is Format.MARKDOWN or not sys.stdout.isatty():
        print(markdown.render(brief, quotes=quotes), end="")
    else:
        _in_terminal(brief, quotes)


def _in_terminal(brief: Brief, quotes: bool) -> None:
    console = Console(highlight=False)
    for block in layout.blocks(brief, quotes=quotes):
        style, above, indent = _SETTING[block.kind]
        line = Text("• " * (block.kind == "subbullet"), style)
        for run in block.runs:
            line.append(
                run.text,
                Style(
                    bold=run.style == "label" or None,
                    dim=run.style == "faint" or None,
                    link=run.url or None,
                ),
            )
        console.print(
            Padding(line, (above, 0, 0, indent), expand=False), width=min(console.width, _WIDEST)
        )
