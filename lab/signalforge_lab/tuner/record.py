"""Everything that is known about a run. The report, the results and a resumption come from it."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from signalforge_lab.tuner.history import History
from signalforge_lab.tuner.holdout import Holdout
from signalforge_lab.tuner.keeping import KeepRule
from signalforge_lab.tuner.measurement import Standing
from signalforge_lab.tuner.pool import Pool
from signalforge_lab.tuner.project import Files
from signalforge_lab.tuner.shell import one_line
from signalforge_lab.tuner.spec import Setting, Spec

Status = Literal["keep", "discard", "crash"]
Stop = Literal["patience", "max_trials", "max_time", "max_cost_usd", "exhausted"]


class Trial(BaseModel):
    number: int
    status: Status = "discard"
    value: float | None = None
    """On the baseline's scale: what the machine's drift has added since is taken out."""
    gain: float | None = None
    """The mean gain over the incumbent, in runs that were made side by side."""
    reason: str = ""
    description: str = ""
    valid: bool = False
    """Whether it was measured and broke no rule, so that its value means something."""
    guarded: bool = False
    """Whether the guards were run. They are not for a trial that loses at once."""
    pooled: bool = False
    includes: list[int] = []
    """The trials of the pool that it was built on or merged with."""
    won: list[str] = []
    lost: list[str] = []
    """These two name cases, and compare it with the version that its proposer was given."""
    settings: dict[str, Setting] = {}
    commit: str | None = None
    seconds: float = 0
    cost_usd: float = 0

    @property
    def parts(self) -> list[int]:
        return [*self.includes, self.number]


class Run(BaseModel):
    id: str
    started: datetime
    spec_path: Path
    spec: Spec
    root: Path
    snapshot_digest: str
    outputs: set[str]
    units: dict[str, str] = {}
    """The unit in which each measuring command first gave its number."""
    history: History
    baseline: Standing
    incumbent: Standing
    pool: Pool = Pool()
    doubts: list[str] = []
    """What damaging the artifacts left unproven."""
    trials: list[Trial] = []
    seconds: float = 0
    cost_usd: float = 0
    stopped: Stop | None = None
    holdout: Holdout | None = None
    leaders_holdout: Holdout | None = None
    """Why the holdout did not let the pool's leader be kept."""
    finished: bool = False
    accepted: bool = False
    accepted_trial: int | None = None

    @property
    def rule(self) -> KeepRule:
        return KeepRule(self.spec.direction, self.spec.min_gain, self.spec.risk)

    @property
    def kept(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.status == "keep"]

    @property
    def best_trial(self) -> int:
        """The number of the trial that made the incumbent. The baseline is trial 0."""
        return self.kept[-1].number if self.kept else 0

    @property
    def best(self) -> float:
        value = self.kept[-1].value if self.kept else None
        return self.baseline.mean if value is None else value

    @property
    def leading_trial(self) -> int:
        """The best so far, proven or not."""
        return self.pool.leader.trial if self.pool.leader else self.best_trial

    @property
    def regressed(self) -> bool:
        return self.holdout is not None and self.holdout.verdict == "regressed"

    def trial(self, number: int) -> Trial:
        return self.trials[number - 1]

    def keep(self, trial: Trial, standing: Standing, old: Files, new: Files) -> None:
        """Make the trial the incumbent. The pool was measured against the old one, and goes."""
        parts = "".join(f"\nWith trial {n}: {self.trial(n).description}" for n in trial.includes)
        message = f"{one_line(trial.description, 72)}\n\nTrial {trial.number}: {trial.reason}."
        self.history = self.history.commit(old, new, f"{message}{parts}\n", self.root)
        self.incumbent, self.pool = standing, Pool()
        trial.status, trial.commit = "keep", self.history.head

    def has_room_under(self, spec: Spec) -> bool:
        """Whether what stopped this run would not stop it under that spec."""
        if self.stopped == "exhausted":
            return spec.proposer != self.spec.proposer
        changed = self.stopped and getattr(spec, self.stopped) != getattr(self.spec, self.stopped)
        return bool(changed) and not self.model_copy(update={"spec": spec}).limit_reached()

    def reopen(self, spec: Spec, snapshot_digest: str) -> None:
        """The holdout's results are forgotten, since a proposer could read them in the record."""
        self.spec, self.snapshot_digest = spec, snapshot_digest
        self.stopped, self.finished, self.holdout, self.leaders_holdout = None, False, None, None

    def limit_reached(self) -> Stop | None:
        spec = self.spec
        # A blind draw that fails says nothing about whether a search has run dry.
        if len(self.trials) - max(self.leading_trial, spec.proposer.random_trials) >= spec.patience:
            return "patience"
        if len(self.trials) >= spec.max_trials:
            return "max_trials"
        if spec.max_time and self.seconds >= spec.max_time:
            return "max_time"
        if spec.max_cost_usd and self.cost_usd >= spec.max_cost_usd:
            return "max_cost_usd"
        return None
