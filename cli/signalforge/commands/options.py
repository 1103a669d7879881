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
