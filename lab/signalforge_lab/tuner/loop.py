"""The loop: make trials until a limit is reached, write each down, and let the holdout decide."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from signalforge_lab.tuner.bench import Bench, OutOfTimeError
from signalforge_lab.tuner.holdout import Holdout, check_holdout
from signalforge_lab.tuner.measurement import BreachError, CrashError
from signalforge_lab.tuner.pool import Candidate
from signalforge_lab.tuner.proposers import Proposer
from signalforge_lab.tuner.record import Run, Trial
from signalforge_lab.tuner.report import write_report
from signalforge_lab.tuner.shell import one_line
from signalforge_lab.tuner.store import RunFolder
from signalforge_lab.tuner.summary import trial_line
from signalforge_lab.tuner.trying import Attempt, ExhaustedError
from signalforge_lab.tuner.workspace import remove

Say = Callable[[str], None]


@dataclass
class Loop:
    run: Run
    folder: RunFolder
    bench: Bench
    proposer: Proposer
    say: Say

    def go(self) -> None:
        run = self.run
        self._save()
        while not run.stopped:
            run.stopped = run.limit_reached()
            if not run.stopped:
                self._step()
            self._save()
        if run.spec.holdout:
            self._ask_the_holdout()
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
            Attempt(trial, run, self.folder, bench).make(self.proposer)
        except ExhaustedError:
            run.stopped = "exhausted"
            return
        except OutOfTimeError:
            trial.reason = "cut short by max_time"
        except BreachError as breach:
            trial.reason = one_line(str(breach))
        except CrashError as crash:
            trial.status, trial.reason = "crash", one_line(str(crash))
        if not trial.valid:
            self.folder.note(trial.number, "output.txt", bench.last_output)
        trial.seconds, trial.cost_usd = round(time.monotonic() - started, 3), bench.take_cost()
        run.seconds += trial.seconds
        run.cost_usd += trial.cost_usd
        run.trials.append(trial)
        self.say(trial_line(trial))

    def _ask_the_holdout(self) -> None:
        """Only now, when no proposer will run again, so that there is no result to leak."""
        run, bench = self.run, self.bench
        bench.deadline = math.inf
        started = time.monotonic()
        if (leader := run.pool.leader) and run.rule.is_enough(leader.gain):
            self._decide_on(leader)
        if run.kept and not run.holdout:
            self.say("Checking the winner on the holdout")
            run.holdout = self._compare(0, run.best_trial)
        run.seconds += time.monotonic() - started
        run.cost_usd += bench.take_cost()

    def _decide_on(self, leader: Candidate) -> None:
        run, trial, before = self.run, self.run.trial(leader.trial), self.run.best_trial
        self.say(f"Letting the holdout decide on trial {trial.number}, the best of the pool")
        found = self._compare(before, trial.number)
        if found.verdict != "confirmed":
            run.leaders_holdout = found
            return
        trial.reason += "; the holdout confirmed it"
        run.keep(trial, leader.standing, self.folder.files(before), self.folder.files(trial.number))
        if before == 0:
            run.holdout = found

    def _compare(self, old: int, new: int) -> Holdout:
        return check_holdout(
            self.run.rule,
            partial(self.bench.measure_holdout, self.folder.files(old)),
            partial(self.bench.measure_holdout, self.folder.files(new)),
        )

    def _save(self) -> None:
        """The record goes first. The branch and the report can be made again from it."""
        self.folder.save(self.run)
        if self.run.kept:
            self.run.history.publish()
        write_report(self.run, self.folder)
