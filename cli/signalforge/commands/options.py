"""Options that several commands share."""

import re
from typing import Annotated

import typer


def _lineage_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,62}", name):
        raise typer.BadParameter("use up to 63 letters, digits, dots, dashes and underscores")
    return name


LineageOption = Annotated[
    str,
    typer.Option(
        "--lineage",
        metavar="NAME",
        callback=_lineage_name,
        help="Which history to use: your own is `default`; demos and replays have theirs.",
    ),
]
PortOption = Annotated[
    int | None,
    typer.Option(
        min=0, max=65_535, help="The reader's port. 0 takes any free one. [default: 8420]"
    ),
]
HostOption = Annotated[str | None, typer.Option(help="The reader's address. [default: 127.0.0.1]")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
