"""`signalforge service`: the brief comes with no terminal open."""

import os
import sys

import typer

from signalforge import autostart, needs, provision, terminal
from signalforge.commands.options import HostOption, PortOption
from signalforge.home import Home
from signalforge_shared.config.settings import Settings

command = typer.Typer(no_args_is_help=True, help="Keep `up` running, from each login on.")

# These say where things are. Whatever may hold a secret stays out of the service's file.
_CARRIED = (
    "PATH",
    "TZ",
    "XDG_CACHE_HOME",
    "SIGNALFORGE_CACHE",
    "SIGNALFORGE_LOG_LEVEL",
    "SIGNALFORGE_NATS_BINARY",
    "SIGNALFORGE_NATS_SERVER",
)
_LEFT_BEHIND = ("SIGNALFORGE_POSTGRES_SERVER", "HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY")


@command.command()
def install(port: PortOption = None, host: HostOption = None) -> None:
    """Start `up` now and at each login, as a systemd user unit or a launchd agent. A user has one
    such service, so this replaces an earlier one."""
    home, manager = Home.locate(), autostart.manager()
    settings = home.settings(starter=True)
    options = [f"--{k}={v}" for k, v in (("port", port), ("host", host)) if v is not None]
    carried = {name: os.environ[name] for name in _CARRIED if name in os.environ}
    job = autostart.Job(
        # -P, because the service starts in the user's own folder, which may hold anything.
        command=[sys.executable, "-P", "-m", "signalforge", "up", *options],
        environment=carried | {"SIGNALFORGE_HOME": str(home.path)},
        log=home.log_of("up"),
    )
    manager.install(job)
    print(f"Installed {manager.file}")
    terminal.say(f"A brief comes daily at {settings.publish_at:%H:%M} ({settings.timezone}).")
    terminal.say(f"The reader's address, and all else that `up` says, goes to {job.log}")
    if names := _only_in_this_shell(home, settings):
        terminal.say(f"The service cannot see {', '.join(names)}: add to {home.path / '.env'}")


@command.command()
def remove() -> None:
    """Stop the service and take it out. The home stays as it is."""
    manager = autostart.manager()
    if not manager.file.exists():
        print("The service is not installed.")
        return
    manager.remove()
    print(f"Removed {manager.file}")


@command.command()
def status() -> None:
    """Say whether the service is running. The exit status is 1 if it is not."""
    manager = autostart.manager()
    if not manager.file.exists():
        print("The service is not installed: `signalforge service install` does that.")
        raise typer.Exit(1)
    if not manager.is_running():
        print(f"The service is installed, but not running; see {Home.locate().log_of('up')}")
        raise typer.Exit(1)
    print(f"The service is running, from {manager.file}")


def _only_in_this_shell(home: Home, settings: Settings) -> list[str]:
    wanted = {*_LEFT_BEHIND, *map(str.lower, _LEFT_BEHIND)}
    for service in provision.SERVICES:
        wanted |= needs.key_variables(service, settings)
    return sorted(name for name in wanted - home.kept_variables().keys() if os.environ.get(name))
