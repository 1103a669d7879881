"""The `signalforge` command: picks a subcommand, and turns failures into one sentence."""

import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from signalforge import terminal
from signalforge.commands import SUMMARIES, module_of
from signalforge_shared.errors import SignalForgeError

_INTERRUPTED = 128 + signal.SIGINT


def main() -> None:
    if sys.platform == "win32":
        sys.exit("SignalForge does not run on Windows itself: use WSL, or docker compose.")
    terminal.use_utf8()
    try:
        build_app(sys.argv[1:2])(prog_name="signalforge")
    except SignalForgeError as error:
        terminal.error(str(error))
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except OSError as error:
        terminal.error(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        sys.exit(1)
    finally:
        _flush_or_discard_output()


def build_app(load: Sequence[str]) -> typer.Typer:
    """The app with the commands in `load` for real, and the others only by name."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name, summary in SUMMARIES.items():
        command = importlib.import_module(module_of(name)).command if name in load else lambda: None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, short_help=summary)
        else:
            app.command(name, short_help=summary)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"signalforge {version('signalforge')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=_print_version),
    ] = False,
) -> None:
    """Turn a watchlist into one daily brief of what changed. Start with `signalforge up`."""


def _flush_or_discard_output() -> None:
    """A reader that has had enough, such as `head`, is not an error worth reporting."""
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
