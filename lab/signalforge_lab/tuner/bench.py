"""Runs the spec's commands in the workspace: measurements, guards and the proposer's command."""

import math
import os
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from signalforge_lab.tuner.git import LOCATING_VARIABLES
from signalforge_lab.tuner.history import History
from signalforge_lab.tuner.measurement import BreachError, CrashError, Measurement
from signalforge_lab.tuner.project import Files
from signalforge_lab.tuner.reading import read_last_line, read_measurement, read_metric, read_number
from signalforge_lab.tuner.shell import Outcome, last_line, run_command
from signalforge_lab.tuner.workspace import Workspace

# The last two would lead a command back to the user's folder, or to stale bytecode.
_WITHHELD_VARIABLES = LOCATING_VARIABLES | {"OLDPWD", "PYTHONPYCACHEPREFIX"}
_PYTHON_STARTUP = Path(__file__).with_name("startup")
_KEPT_CHARACTERS = 16_000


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
        self.units: dict[str, str] = {}
        """The unit in which each measuring command first gave its number."""
        self.longest = 0.0
        """The most seconds that a command has taken."""
        self._scratch = scratch
        self._sealed: History | None = None
        self._spent = 0.0

    def lend_repository(self, history: History, last: Files, artifacts: Files) -> None:
        """Give the copy a git repository that ends with `artifacts`. `history` ends with `last`."""
        workspace = self.workspace
        original, root = workspace.snapshot.artifacts, workspace.project.root
        if self.spec.holdout_files:
            # Any commit of the user's may hold the holdout, under this name or an earlier one.
            if self._sealed is None:
                workspace.reset(original)
                sealed = History.of_copy(workspace.root, "tune", self._scratch / "sealed")
                self._sealed = sealed.commit({}, original, "Add the ignored artifacts", root)
                workspace.reset(artifacts)
            history, last = self._sealed, original
        history.commit(last, artifacts, "The best version so far", root).lend(workspace.root)

    def measure(self, artifacts: Files, *, timeout: float | None = None) -> Measurement:
        self.workspace.reset(artifacts)
        measurement = self._read(self.spec.measure, timeout)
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
        started = time.monotonic()
        outcome = run_command(command, self.workspace.folder, env, min(timeout, left), stdin)
        self.longest = max(self.longest, time.monotonic() - started)
        for line in self._take("cost").split():
            self.charge(max(0, read_number(line) or 0))
        printed = outcome.stdout[-_KEPT_CHARACTERS:] + outcome.stderr[-_KEPT_CHARACTERS:]
        self.last_output = f"$ {command}\n{printed}".rstrip()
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

    def _read(self, command: str, timeout: float | None = None) -> Measurement:
        self._take("cases")
        outcome = self.run(command, timeout=timeout)
        try:
            if self.spec.metric:
                reading = read_metric(self.spec.metric, outcome.stdout, outcome.stderr)
            else:
                reading = read_last_line(outcome.stdout)
            unit = self.units.setdefault(command, reading.unit)
            return read_measurement(reading, unit, self._take("cases"))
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
        # The startup file also points the user's own entries at the copy.
        python_path = filter(None, [str(_PYTHON_STARTUP), env.get("PYTHONPATH")])
        return env | {
            # Last on the PATH, so that `python` and `signalforge` exist but the user's own win.
            "PATH": os.pathsep.join(
                [env.get("PATH", os.defpath), str(Path(sys.executable).parent)]
            ),
            "PYTHONPATH": os.pathsep.join(python_path),
            "SIGNALFORGE_TUNE_ORIGINAL": str(self.workspace.project.root),
            "SIGNALFORGE_TUNE_COPY": str(self.workspace.root),
            "PWD": str(self.workspace.folder),
            "GIT_CEILING_DIRECTORIES": str(self.workspace.root.parent),
            "SIGNALFORGE_TUNE_CACHE": str(cache),
            "SIGNALFORGE_TUNE_CASES": str(self._scratch / "cases"),
            "SIGNALFORGE_TUNE_COST": str(self._scratch / "cost"),
        }
