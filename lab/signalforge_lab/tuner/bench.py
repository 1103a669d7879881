"""Runs the spec's commands in the workspace: measurements, guards and the proposer's command."""

import math
import os
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from signalforge_lab.tuner.git import LOCATING_VARIABLES
from signalforge_lab.tuner.measurement import (
    BreachError,
    CrashError,
    Measurement,
    read_measurement,
    read_number,
)
from signalforge_lab.tuner.project import Files
from signalforge_lab.tuner.shell import Outcome, last_line, run_command
from signalforge_lab.tuner.workspace import Workspace

# The last two would lead a command back to the user's folder, or to stale bytecode.
_WITHHELD_VARIABLES = LOCATING_VARIABLES | {"OLDPWD", "PYTHONPYCACHEPREFIX"}


class OutOfTimeError(Exception):
    """The run's own time limit passed while a command was running."""


class Bench:
    def __init__(self, workspace: Workspace, scratch: Path) -> None:
        self.workspace = workspace
        self.spec = workspace.project.spec
        self.deadline = math.inf
        self.last_output = ""
        """What the latest command printed, to explain a failure with."""
        self.outputs: set[str] = set()
        """The project's own files that the baseline's measurement writes to."""
        self._scratch = scratch
        self._spent = 0.0

    def measure(self, artifacts: Files) -> Measurement:
        self.workspace.reset(artifacts)
        measurement = self._read(self.spec.measure)
        altered = self.workspace.altered()
        if artifacts == self.workspace.snapshot.artifacts:
            self.outputs |= altered
        elif tampered := altered - self.outputs:
            # An artifact that is code can attack the scorer or its data while it is measured.
            names = self.workspace.list_names(tampered)
            raise BreachError(f"changed {names} while it was measured, which the baseline does not")
        return measurement

    def measure_holdout(self, artifacts: Files) -> Measurement:
        assert self.spec.holdout
        self.workspace.reset(artifacts, holdout=True)
        return self._read(self.spec.holdout)

    def check_guards(self, artifacts: Files) -> None:
        """Called after `measure`, so that a guard can read what the measurement wrote."""
        for guard in self.spec.guards:
            self.workspace.place(artifacts)
            try:
                self.run(guard)
            except CrashError as error:
                raise BreachError(f"failed a guard: {error}") from error

    def run(
        self,
        command: str,
        *,
        timeout: float | None = None,
        variables: Mapping[str, str] | None = None,
        stdin: str = "",
    ) -> Outcome:
        """Run a command that has to succeed."""
        timeout = timeout or self.spec.timeout
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTimeError
        env = self._environment() | dict(variables or {})
        outcome = run_command(command, self.workspace.folder, env, min(timeout, left), stdin)
        for line in self._take("cost").split():
            self.charge(max(0, read_number(line) or 0))
        self.last_output = f"$ {command}\n{outcome.stdout}{outcome.stderr}".rstrip()
        if outcome.status is None:
            if left < timeout:
                raise OutOfTimeError
            raise CrashError(f"`{command}` ran past its timeout of {timeout:g} s")
        if outcome.status:
            said = last_line(outcome.stderr) or last_line(outcome.stdout)
            raise CrashError(
                f"`{command}` exited with status {outcome.status}" + (f": {said}" if said else "")
            )
        return outcome

    def charge(self, usd: float) -> None:
        self._spent += usd

    def take_cost(self) -> float:
        """What has been spent since this was last asked."""
        spent, self._spent = self._spent, 0.0
        return spent

    def _read(self, command: str) -> Measurement:
        self._take("cases")
        outcome = self.run(command)
        try:
            return read_measurement(last_line(outcome.stdout), self._take("cases"))
        except CrashError as error:
            raise CrashError(f"`{command}` {error}") from error

    def _take(self, name: str) -> str:
        file = self._scratch / name
        if not file.is_file():
            return ""
        text = file.read_text(errors="replace")
        file.unlink()
        return text

    def _environment(self) -> dict[str, str]:
        env = {name: value for name, value in os.environ.items() if name not in _WITHHELD_VARIABLES}
        cache = self._scratch / "cache"
        cache.mkdir(exist_ok=True)
        if "PYTHONPATH" in env:
            entries = env["PYTHONPATH"].split(os.pathsep)
            env["PYTHONPATH"] = os.pathsep.join(map(self._in_copy, entries))
        return env | {
            # Last on the PATH, so that `python` and `signalforge` exist but the user's own win.
            "PATH": os.pathsep.join(
                [env.get("PATH", os.defpath), str(Path(sys.executable).parent)]
            ),
            "PWD": str(self.workspace.folder),
            "GIT_CEILING_DIRECTORIES": str(self.workspace.root.parent),
            "SIGNALFORGE_TUNE_CACHE": str(cache),
            "SIGNALFORGE_TUNE_CASES": str(self._scratch / "cases"),
            "SIGNALFORGE_TUNE_COST": str(self._scratch / "cost"),
        }

    def _in_copy(self, entry: str) -> str:
        path, root = Path(entry), self.workspace.project.root
        if path.is_absolute() and path.resolve().is_relative_to(root):
            return str(self.workspace.root / path.resolve().relative_to(root))
        return entry
