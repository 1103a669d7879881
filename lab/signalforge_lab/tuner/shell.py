"""Runs a spec's command under a time limit, and reads the end of what it printed."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from signalforge_lab.tuner.secrecy import redact
from signalforge_shared import untrusted

_WARDEN = Path(__file__).with_name("warden.py")
_TAIL_BYTES = 256_000  # enough for a benchmark's whole report in JSON
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


@dataclass(frozen=True)
class Outcome:
    status: int | None
    """None if the command ran out of time."""
    stdout: str
    stderr: str


def run_command(
    command: str, folder: Path, env: Mapping[str, str], timeout: float, stdin: str = ""
) -> Outcome:
    # Files, not pipes: a child that keeps a pipe open would keep its reader waiting.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        given.write(stdin.encode())
        given.seek(0)
        lifeline, held = os.pipe()
        with open(lifeline, "rb"), open(held, "wb") as holding:  # noqa: PTH123
            warden = subprocess.Popen(
                [sys.executable, "-I", "-S", _WARDEN, str(lifeline), command],
                cwd=folder,
                env=env,
                stdin=given,
                stdout=stdout,
                stderr=stderr,
                pass_fds=[lifeline],
                start_new_session=True,
            )
            try:
                status = warden.wait(timeout)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                holding.close()
                warden.wait()
        return Outcome(status, _tail(stdout), _tail(stderr))


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].strip()


def printable(text: str) -> str:
    """Text that is safe for a terminal and a log: no control codes and no secrets."""
    plain = _ESCAPE_SEQUENCE.sub("", re.sub(r"\r\n?", "\n", text))
    return redact(untrusted.printable(plain))


def one_line(text: str, limit: int = 300) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _tail(stream: IO[bytes]) -> str:
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - _TAIL_BYTES))
    return printable(stream.read().decode("utf-8-sig", errors="replace"))
