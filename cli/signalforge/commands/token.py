"""`signalforge token`: what lets a browser, or a script, change things."""

from typing import Annotated

import typer

from signalforge import terminal
from signalforge.home import Home


def command(
    new: Annotated[
        bool,
        typer.Option("--new", help="Replace it, which also ends all feedback links sent so far."),
    ] = False,
) -> None:
    """Print the owner's token. Paste it into the reader's Settings page."""
    home = Home.locate()
    if new:
        home.token_file.unlink(missing_ok=True)
        terminal.say(
            "A running `up` takes it within seconds. With compose, recreate the containers."
        )
    print(home.owner_token)
