"""Optuna as the proposer: a search over declared ranges, which needs no model and no key."""

from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import FrozenTrial, TrialState, create_trial

from signalforge_lab.tuner.bench import Bench
from signalforge_lab.tuner.proposers import Proposal
from signalforge_lab.tuner.proposers.settings_file import SettingsFile
from signalforge_lab.tuner.record import Run
from signalforge_lab.tuner.spec import Range, Setting
from signalforge_lab.tuner.store import RunFolder
from signalforge_shared.errors import BadInputError

Settings = dict[str, Setting]

_RANDOM_DRAWS = 500


class RangesProposer:
    """Builds its study anew from the run for each trial, so there is no second state to resume."""

    def __init__(self, bench: Bench) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        workspace, spec = bench.workspace, bench.spec.proposer
        artifacts = workspace.snapshot.artifacts
        path = workspace.project.path_of(spec.file) if spec.file else next(iter(artifacts))
        if path not in artifacts or (len(artifacts) > 1 and not spec.file):
            raise BadInputError(
                'Say which artifact holds the settings, with file = "…" under [proposer].'
            )
        self._file = workspace.root / path
        original = SettingsFile(workspace.project.name_of(path), artifacts[path])
        ranges = spec.ranges or {}
        self._start = {key: original.get(key) for key in ranges}
        self._space = {key: _distribution(ranges[key], self._start[key]) for key in ranges}

    def propose(self, run: Run, folder: RunFolder) -> Proposal | None:
        settings = self._untried(run)
        if settings is None:
            return None
        file = SettingsFile(self._file.name, self._file.read_bytes())
        changes = {key: value for key, value in settings.items() if file.get(key) != value}
        for key, value in changes.items():
            file.set(key, value)
        self._file.unlink()  # It may be read-only.
        self._file.write_bytes(file.content())
        return Proposal(", ".join(f"{key} = {value}" for key, value in changes.items()), settings)

    def _untried(self, run: Run) -> Settings | None:
        """Optuna's choice or, if that has been tried, a random one that has not."""
        tried = [(self._start, run.baseline.mean)] + [
            (trial.settings, trial.value if trial.valid else None) for trial in run.trials
        ]
        seed = run.spec.proposer.seed * 1009 % 2**31 + len(run.trials)
        random = optuna.samplers.RandomSampler(seed)
        guided = optuna.samplers.TPESampler(seed=seed, n_startup_trials=1)
        study = optuna.create_study(
            direction="maximize" if run.spec.direction == "max" else "minimize",
            sampler=random if len(run.trials) < run.spec.proposer.random_trials else guided,
        )
        study.add_trials([trial for known in tried if (trial := self._as_trial(*known))])
        for _ in range(_RANDOM_DRAWS):
            drawn = study.ask(self._space).params
            settings = {key: self._tidy(key, drawn[key]) for key in self._space}
            if all(settings != earlier for earlier, _ in tried):
                return settings
            study.sampler = random
        return None

    def _as_trial(self, settings: Settings, value: float | None) -> FrozenTrial | None:
        # Optuna steers away from a pruned trial, but would learn nothing from a failed one.
        state = TrialState.PRUNED if value is None else TrialState.COMPLETE
        try:
            return create_trial(
                state=state, value=value, params=settings, distributions=self._space
            )
        except ValueError:
            return None  # It lies outside the ranges, as the starting point may.

    def _tidy(self, key: str, value: Any) -> Any:
        """People will read these values, so they get no more digits than matter."""
        space = self._space[key]
        if not isinstance(space, FloatDistribution):
            return value
        rounded = (float(f"{value:.{digits}g}") for digits in range(1, 18))
        scale = value if space.log else space.high - space.low
        tolerance = space.step * 1e-9 if space.step else scale * 1e-3
        return next(
            near
            for near in rounded
            if abs(near - value) <= tolerance and space.low <= near <= space.high
        )


def _distribution(span: Range, present: Setting) -> BaseDistribution:
    if span.choices:
        return CategoricalDistribution(span.choices)
    assert span.low is not None
    assert span.high is not None
    # `low = 0, high = 1` for a setting that stands at 0.5 does not mean "0 or 1".
    if any(isinstance(number, float) for number in (span.low, span.high, span.step, present)):
        return FloatDistribution(span.low, span.high, log=span.log, step=span.step)
    return IntDistribution(int(span.low), int(span.high), log=span.log, step=int(span.step or 1))
