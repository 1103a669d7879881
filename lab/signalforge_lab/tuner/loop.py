"""The loop: propose, measure, keep or undo, and write it down."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from signalforge_lab.tuner.bench import Bench, OutOfTimeError
from signalforge_lab.tuner.diff import changed_paths, unified_diff
from signalforge_lab.tuner.holdout import check_holdout
from signalforge_lab.tuner.keeping import KeepRule
from signalforge_lab.tuner.measurement import BreachError, CrashError, Measurement
from signalforge_lab.tuner.project import Files
from signalforge_lab.tuner.proposers import Proposer
from signalforge_lab.tuner.record import Run, Trial
from signalforge_lab.tuner.report import write_report
from signalforge_lab.tuner.secrecy import secret_in
from signalforge_lab.tuner.shell import one_line, printable
from signalforge_lab.tuner.store import RunFolder, write_atomically
from signalforge_lab.tuner.summary import trial_line
from signalforge_lab.tuner.workspace import remove

Say = Callable[[str], None]


class _ExhaustedError(Exception):
    """The proposer has nothing left to try."""


@dataclass
class Loop:
    run: Run
    folder: RunFolder
    bench: Bench
    proposer: Proposer
    say: Say

    @property
    def rule(self) -> KeepRule:
        spec = self.run.spec
        return KeepRule(spec.direction, spec.min_gain, spec.risk)

    def go(self) -> None:
        run = self.run
        self._save()
        while not run.stopped:
            run.stopped = run.limit_reached()
            if not run.stopped:
                self._step()
            self._save()
        if run.kept and run.spec.holdout:
            self._check_holdout()
        run.finished = True
        self._save()

    def _step(self) -> None:
        run, bench = self.run, self.bench
        trial = Trial(number=len(run.trials) + 1)
        started = time.monotonic()
        bench.deadline = started + (run.spec.max_time or math.inf) - run.seconds
        bench.last_output = ""
        remove(self.folder.trial(trial.number))  # An interrupted attempt may have left it.
        try:
            self._try(trial)
        except _ExhaustedError:
            run.stopped = "exhausted"
            return
        except OutOfTimeError:
            trial.valid, trial.reason = False, "cut short by max_time"
        except BreachError as breach:
            trial.valid, trial.reason = False, one_line(str(breach))
        except CrashError as crash:
            trial.status, trial.valid, trial.reason = "crash", False, one_line(str(crash))
        if not trial.valid:
            self._note(trial, "output.txt", bench.last_output)
        trial.seconds, trial.cost_usd = round(time.monotonic() - started, 3), bench.take_cost()
        run.seconds += trial.seconds
        run.cost_usd += trial.cost_usd
        run.trials.append(trial)
        self.say(trial_line(trial))

    def _try(self, trial: Trial) -> None:
        run, bench = self.run, self.bench
        incumbent = self.folder.files(run.best_trial)
        challenger = self._propose(trial, incumbent)

        first = bench.measure(challenger)
        trial.value, trial.valid = first.value, True
        self._note(trial, "output.txt", bench.last_output)
        if objection := self.rule.objection(run.incumbent, first):
            trial.reason = objection
            return
        bench.check_guards(challenger)

        verdict = self.rule.confirm(
            run.incumbent,
            first,
            partial(self._remeasure, incumbent),
            partial(bench.measure, challenger),
        )
        trial.value, trial.reason = verdict.challenger.mean, verdict.reason
        run.incumbent = verdict.challenger if verdict.keep else verdict.incumbent
        if verdict.keep:
            self.folder.save_files(trial.number, challenger)
            message = (
                f"{one_line(trial.description, 72)}\n\nTrial {trial.number}: {trial.reason}.\n"
            )
            run.history = run.history.commit(incumbent, challenger, message, run.root)
            trial.status, trial.commit = "keep", run.history.head

    def _propose(self, trial: Trial, incumbent: Files) -> Files:
        workspace = self.bench.workspace
        workspace.reset(incumbent)
        self.run.history.lend(workspace.root)
        proposal = self.proposer.propose(self.run, self.folder)
        if proposal is None:
            raise _ExhaustedError
        trial.description, trial.settings = one_line(proposal.description), proposal.settings
        challenger = workspace.proposal()
        changed = changed_paths(incumbent, challenger)
        if not changed:
            raise BreachError("changed nothing")
        for path in changed:
            if secret := secret_in(workspace.project.name_of(path), challenger.get(path, b"")):
                raise BreachError(f"would commit a secret: {secret}")
        trial.description = trial.description or one_line(
            f"Change {workspace.list_names(set(changed))}"
        )
        self._note(trial, "change.diff", printable(unified_diff(incumbent, challenger)))
        self.run.history.lend(workspace.root)  # Whatever the proposer did to git is undone too.
        return challenger

    def _remeasure(self, incumbent: Files) -> Measurement:
        try:
            return self.bench.measure(incumbent)
        except CrashError as crash:
            raise CrashError(f"the incumbent failed when measured again: {crash}") from crash

    def _check_holdout(self) -> None:
        """Only now, when no proposer will run again, so that there is no result to leak."""
        run, bench = self.run, self.bench
        self.say("Checking the winner on the holdout")
        bench.deadline = math.inf
        started = time.monotonic()
        run.holdout = check_holdout(
            self.rule,
            partial(bench.measure_holdout, self.folder.files(0)),
            partial(bench.measure_holdout, self.folder.files(run.best_trial)),
            exact=run.baseline.exact and run.incumbent.exact,
        )
        run.seconds += time.monotonic() - started
        run.cost_usd += bench.take_cost()

    def _note(self, trial: Trial, name: str, text: str) -> None:
        write_atomically(self.folder.trial(trial.number) / name, text.encode())

    def _save(self) -> None:
        """The record goes first. The branch and the report can be made again from it."""
        self.folder.save(self.run)
        if self.run.kept:
            self.run.history.publish()
        write_report(self.run, self.folder)
