"""One trial: get a proposal, judge it against the incumbent, and merge it with the pool."""

from dataclasses import dataclass
from functools import partial

from signalforge_lab.tuner import pool
from signalforge_lab.tuner.bench import Bench
from signalforge_lab.tuner.diff import changed_paths, unified_diff
from signalforge_lab.tuner.keeping import Verdict
from signalforge_lab.tuner.measurement import BreachError, CrashError, Measurement
from signalforge_lab.tuner.pool import Candidate
from signalforge_lab.tuner.project import Files
from signalforge_lab.tuner.proposers import Proposer
from signalforge_lab.tuner.record import Run, Trial
from signalforge_lab.tuner.secrecy import secret_in
from signalforge_lab.tuner.shell import one_line, printable
from signalforge_lab.tuner.store import RunFolder


class ExhaustedError(Exception):
    """The proposer has nothing left to try."""


@dataclass
class _Version:
    """A version of the artifacts, and what has come of measuring it so far."""

    files: Files
    first_value: float | None = None
    output: str = ""
    guarded: bool = False


@dataclass
class Attempt:
    """Fills in `trial`, and moves the run's incumbent or its pool if the trial earns that."""

    trial: Trial
    run: Run
    folder: RunFolder
    bench: Bench

    def make(self, proposer: Proposer) -> None:
        trial, run = self.trial, self.run
        incumbent = self.folder.files(run.best_trial)
        version = _Version(self._propose(proposer, incumbent))
        try:
            verdict = self._judge(incumbent, version)
        finally:
            trial.value = version.first_value  # for the record, should it then break a rule
        if verdict.outcome != "failed" and self._combines:
            version, verdict = self._merge_with_pool(incumbent, version, verdict)

        comparison, candidate = verdict.comparison, self._as_candidate(verdict)
        trial.valid, trial.guarded, trial.reason = True, version.guarded, verdict.reason
        trial.value, trial.gain = comparison.value_beside(run.best), comparison.gain
        self._list_cases(candidate)
        self.folder.save_files(trial.number, version.files)
        self.folder.note(trial.number, "output.txt", version.output)
        if verdict.outcome == "proven":
            run.keep(trial, comparison.new, incumbent, version.files)
        elif verdict.outcome == "promising" and self._is_worth_pooling(candidate):
            run.pool = run.pool.plus(candidate)
            trial.pooled = candidate in run.pool.candidates

    @property
    def _combines(self) -> bool:
        """A search over ranges combines good values by itself, and needs only the pool's leader."""
        return not self.run.spec.proposer.ranges

    @property
    def _base(self) -> Candidate | None:
        """The candidate that the proposer builds on, if it is not given the incumbent."""
        return self.run.pool.leader if self._combines else None

    def _is_worth_pooling(self, candidate: Candidate) -> bool:
        would_lead = self.run.pool.plus(candidate).leader == candidate
        return self.run.pool.admits(candidate) and (self._combines or would_lead)

    def _propose(self, proposer: Proposer, incumbent: Files) -> Files:
        trial, run, workspace = self.trial, self.run, self.bench.workspace
        start = self.folder.files(self._base.trial) if self._base else incumbent
        workspace.reset(start)
        self.bench.lend_repository(run.history, incumbent, start)
        proposal = proposer.propose(run, self.folder)
        if proposal is None:
            raise ExhaustedError
        trial.description, trial.settings = one_line(proposal.description), proposal.settings
        challenger = workspace.proposal()
        changed = changed_paths(start, challenger)
        if not changed:
            raise BreachError("changed nothing")
        for path in changed:
            if secret := secret_in(workspace.project.name_of(path), challenger.get(path, b"")):
                raise BreachError(f"would commit a secret: {secret}")
        trial.description = trial.description or one_line(
            f"Change {workspace.list_names(set(changed))}"
        )
        if self._base:
            trial.includes = run.trial(self._base.trial).parts
        self.folder.note(trial.number, "change.diff", printable(unified_diff(start, challenger)))
        # Whatever the proposer did to git is undone too.
        self.bench.lend_repository(run.history, incumbent, start)
        return challenger

    def _judge(self, incumbent: Files, version: _Version) -> Verdict:
        def measure() -> Measurement:
            measurement = self.bench.measure(version.files)
            if version.first_value is None:
                version.first_value, version.output = measurement.value, self.bench.last_output
            return measurement

        def check_guards() -> None:
            self.bench.check_guards(version.files)
            version.guarded = True

        old = partial(self._remeasure, incumbent)
        return self.run.rule.judge(self.run.incumbent, old, measure, check_guards)

    def _remeasure(self, incumbent: Files) -> Measurement:
        try:
            return self.bench.measure(incumbent)
        except CrashError as crash:
            raise CrashError(f"the incumbent failed when measured again: {crash}") from crash

    def _merge_with_pool(
        self, incumbent: Files, version: _Version, verdict: Verdict
    ) -> tuple[_Version, Verdict]:
        """Take in each candidate that wins other cases, if the two are then better than either."""
        run, leader = self.run, self.run.pool.leader
        for other in run.pool.candidates:
            if not self._as_candidate(verdict).complements(other):
                continue
            theirs = self.folder.files(other.trial)
            files = pool.merge(incumbent, version.files, theirs)
            if files is None or files in (version.files, theirs):
                continue
            merged = _Version(files)
            found = self._judge_merge(incumbent, merged)
            if found and found.comparison.gain > max(verdict.comparison.gain, other.gain):
                version, verdict = merged, found
                self.trial.includes = sorted({*self.trial.includes, *run.trial(other.trial).parts})
            elif other != leader:
                run.pool = run.pool.without([other.trial])  # It has had its chance.
        return version, verdict

    def _judge_merge(self, incumbent: Files, merged: _Version) -> Verdict | None:
        """A merge that fails is no fault of the proposal, which then stands alone."""
        try:
            verdict = self._judge(incumbent, merged)
        except (CrashError, BreachError):
            return None
        return None if verdict.outcome == "failed" else verdict

    def _as_candidate(self, verdict: Verdict) -> Candidate:
        comparison = verdict.comparison
        return Candidate(
            trial=self.trial.number,
            gain=comparison.gain,
            case_gains=comparison.case_gains,
            standing=comparison.new,
        )

    def _list_cases(self, candidate: Candidate) -> None:
        """Against the version that the proposer was given, and the largest changes first."""
        base = self._base
        changes = {
            name: gain - (base.case_gains[name] if base else 0)
            for name, gain in candidate.case_gains.items()
        }
        names = sorted(changes, key=lambda name: -abs(changes[name]))
        self.trial.won = [one_line(name) for name in names if changes[name] > 0]
        self.trial.lost = [one_line(name) for name in names if changes[name] < 0]
