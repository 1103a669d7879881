"""`signalforge demo`: three invented days, then the reader."""

import asyncio
import contextlib
from typing import Annotated

import typer

from signalforge import closing, demo, serving, stack, terminal
from signalforge.commands.options import PortOption
from signalforge.home import Home
from signalforge_shared.errors import SignalForgeError

_HOST = "127.0.0.1"


def command(
    port: PortOption = None,
    serve: Annotated[bool, typer.Option(help="Serve the reader afterwards, until Ctrl-C.")] = True,
) -> None:
    """Send three days of invented news through the real pipeline, in the lineage `demo`. It needs
    no key and fetches nothing."""
    home = Home.locate()
    reader = None
    if serve and not home.is_composed:
        try:
            reader = (
                _HOST,
                serving.free_port(_HOST, home.settings().reader.port if port is None else port),
            )
        except SignalForgeError:
            if port is not None:
                raise
            reader = (_HOST, serving.free_port(_HOST, 0))  # `up` probably has the usual one
    with contextlib.suppress(KeyboardInterrupt):
        stack.run(_demo(home, reader))


async def _demo(home: Home, reader: tuple[str, int] | None) -> None:
    async with stack.open_stack(home, stack.PIPELINE, reader=reader) as running:
        await demo.publish(
            running, lambda brief: terminal.say(f"{brief.date}: {closing.summary(brief)}")
        )
        terminal.say(
            f"All of it is invented. `signalforge brief --lineage {demo.LINEAGE}` prints it."
        )
        if reader:
            address = await serving.address_once_ready(running, *reader)
            print(f"The demo is at {address}?lineage={demo.LINEAGE}", flush=True)
            terminal.say("Ctrl-C stops.")
            await running.until(lambda: asyncio.sleep(1))
