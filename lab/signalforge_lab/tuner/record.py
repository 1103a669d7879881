"""Everything that is known about a run. The report, the results and a resumption come from it."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from signalforge_lab.tuner.history import History
from signalforge_lab.tuner.holdout import Holdout
from signalforge_lab.tuner.measurement import Standing
from signalforge_lab.tuner.spec import Setting, Spec

Status = Literal["keep", "discard", "crash"]
Stop = Literal["patience", "max_trials", "max_time", "max_cost_usd", "exhausted"]


class Trial(BaseModel):
    number: int
    status: Status = "discard"
    value: float | None = None
    reason: str = ""
    description: str = ""
    valid: bool = False
    """Whether it was measured and broke no rule, so that its value means something."""
    settings: dict[str, Setting] = {}
    commit: str | None = None
    seconds: float = 0
    cost_usd: float = 0


class Run(BaseModel):
    id: str
    started: datetime
    spec_path: Path
    spec: Spec
    root: Path
    snapshot_digest: str
    outputs: set[str]
    history: History
    baseline: Standing
    incumbent: Standing
    trials: list[Trial] = []
    seconds: float = 0
    cost_usd: float = 0
    stopped: Stop | None = None
    holdout: Holdout | None = None
    finished: bool = False
    accepted: bool = False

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

    def limit_reached(self) -> Stop | None:
        spec = self.spec
        if len(self.trials) - self.best_trial >= spec.patience:
            return "patience"
        if len(self.trials) >= spec.max_trials:
            return "max_trials"
        if spec.max_time and self.seconds >= spec.max_time:
            return "max_time"
        if spec.max_cost_usd and self.cost_usd >= spec.max_cost_usd:
            return "max_cost_usd"
        return None
