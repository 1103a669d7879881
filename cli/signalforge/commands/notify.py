"""`signalforge notify`: the targets that briefs are sent to."""

import asyncio
import os
import secrets

import typer

from signalforge import terminal
from signalforge.home import Home
from signalforge_notifier import messages, targets
from signalforge_notifier.targets.interface import NotNowError, RefusedError
from signalforge_shared.config.notify import TargetSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.errors import BadInputError

command = typer.Typer(no_args_is_help=True, help="The targets that briefs are sent to.")


@command.command()
def test() -> None:
    """Send a test message to each target, and explain any failure."""
    home = Home.locate()
    settings = home.settings()
    if not settings.notify:
        raise BadInputError(f"{home.config_file} has no [[notify]] target.")
    os.environ.update(home.environment())
    failures = [asyncio.run(_failure(target, settings)) for target in settings.notify]
    for target, failure in zip(settings.notify, failures, strict=True):
        print(terminal.inert(f"{target.label}: {failure or 'Sent.'}"))
    raise typer.Exit(any(failures))


async def _failure(chosen: TargetSettings, settings: Settings) -> str | None:
    target = targets.of(chosen)
    try:
        for part in target.parts(messages.of_alarm("test", settings)):
            await target.send(part, f"test-{secrets.token_hex(8)}")
    except (NotNowError, RefusedError) as error:
        return str(error)
    return None
