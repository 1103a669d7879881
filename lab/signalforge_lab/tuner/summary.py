"""A run's outcome in a few lines for people, and as the JSON result for scripts."""

from pathlib import Path

from pydantic import BaseModel

from signalforge_lab.tuner.holdout import Holdout
from signalforge_lab.tuner.measurement import figure, same
from signalforge_lab.tuner.record import Run, Stop, Trial
from signalforge_lab.tuner.spec import Direction
from signalforge_lab.tuner.store import RunFolder


class Result(BaseModel):
    """What `tune run --json` prints. Users' scripts rely on these names."""

    run: str
    summary: str
    direction: Direction
    baseline: float
    noise: float
    best: float
    kept: int
    trials: list[Trial]
    holdout: Holdout | None
    stopped: Stop | None
    seconds: float
    cost_usd: float
    report: Path
    results: Path
    diff: Path
    repository: Path | None
    branch: str | None


def result_of(run: Run, folder: RunFolder) -> Result:
    return Result(
        run=run.id,
        summary=" ".join(findings(run)),
        direction=run.spec.direction,
        baseline=run.baseline.mean,
        noise=run.baseline.noise,
        best=run.best,
        kept=len(run.kept),
        trials=run.trials,
        holdout=run.holdout,
        stopped=run.stopped,
        seconds=round(run.seconds, 3),
        cost_usd=run.cost_usd,
        report=folder.report,
        results=folder.results,
        diff=folder.diff,
        repository=run.history.repository if run.kept else None,
        branch=run.history.branch if run.kept else None,
    )


def findings(run: Run) -> list[str]:
    """Sentences, the most important first."""
    sentences = (
        headline(run),
        None if run.regressed else holdout_note(run),
        _pool_note(run),
        *run.doubts,
        _suspicion(run),
        _stop_note(run),
    )
    return [sentence for sentence in sentences if sentence]


def headline(run: Run) -> str:
    trials, baseline = counted(len(run.trials), "trial"), run.baseline.mean
    if not run.kept:
        return f"No detectable gain in {trials}: the number stays at {figure(baseline)}."
    if run.holdout and run.regressed:
        return (
            f"A regression in {trials}. {run.holdout.message} Only the tuned number improved: "
            f"{figure(baseline)} → {figure(run.best)}."
        )
    share = f" ({(run.best - baseline) / abs(baseline):+.1%})" if baseline else ""
    return f"Kept {len(run.kept)} of {trials}: {figure(baseline)} → {figure(run.best)}{share}."


def trial_line(trial: Trial) -> str:
    value = "-" if trial.value is None else figure(trial.value)
    what = f"{with_parts(trial)}: " if trial.description else ""
    return f"{trial.number:>3}  {standing_of(trial):<7}  {value:>9}  {what}{trial.reason}"


def standing_of(trial: Trial) -> str:
    """Its status for people. To scripts, a trial that only joined the pool was discarded."""
    return "pool" if trial.pooled and trial.status != "keep" else trial.status


def with_parts(trial: Trial) -> str:
    if not trial.includes:
        return trial.description
    noun = "trials" if trial.includes[1:] else "trial"
    return f"{trial.description} (with {noun} {', '.join(map(str, trial.includes))})"


def list_line(run: Run) -> str:
    """A gain is not listed without the holdout's doubt about it."""
    state = "accepted" if run.accepted else "finished" if run.finished else "unfinished"
    doubted = run.holdout and run.holdout.verdict not in ("confirmed", "regressed")
    note = f" {holdout_note(run)}" if doubted else ""
    return f"{run.id}  {state:<10}  {run.spec_path}  {headline(run)}{note}"


def cautions_on_accepting(run: Run, number: int) -> list[str]:
    trial, found = run.trial(number), list(run.doubts)
    if trial.status != "keep":
        found.append(f"Trial {number} was not kept: {trial.reason}.")
        if run.spec.guards and not trial.guarded:
            found.append("Its guards were never run. Run them yourself.")
    holdout = {run.leading_trial: run.leaders_holdout, run.best_trial: run.holdout}.get(number)
    if run.spec.holdout and not (holdout and holdout.verdict == "confirmed"):
        found.append(holdout.message if holdout else "It has not been checked on the holdout.")
    return found


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def holdout_note(run: Run) -> str | None:
    if run.holdout:
        return run.holdout.message
    return "The gain has not been checked on a holdout." if run.kept else None


def _pool_note(run: Run) -> str | None:
    if not (leader := run.pool.leader):
        return None
    value = figure(run.trial(leader.trial).value or 0)
    note = f"Trial {leader.trial} reached {value}, but its gain is unproven."
    if run.leaders_holdout:
        note += f" {run.leaders_holdout.message}"
        if run.leaders_holdout.verdict != "unclear":
            return note
    elif not run.spec.holdout:
        note += " A holdout could decide on it."
    return f"{note} To take it anyway, accept with --trial {leader.trial}."


def _suspicion(run: Run) -> str | None:
    """A run that finds nothing is often a run that was set up wrongly."""
    values = [trial.value for trial in run.trials if trial.value is not None]
    if run.trials and not any(trial.valid for trial in run.trials):
        return f"No trial gave a valid number. The last: {run.trials[-1].reason.rstrip('.')}."
    if len(values) >= 3 and all(same(value, run.baseline.mean) for value in values):
        return (
            "No change moved the number at all. Check that the measurement reads the artifacts "
            "by a relative path, and not from an installed copy."
        )
    return None


def _stop_note(run: Run) -> str:
    spec = run.spec
    if run.stopped is None:
        return "The run has not finished. If it was interrupted, the same command resumes it."
    return {
        "patience": f"Stopped after {counted(spec.patience, 'trial')} without a gain (patience). "
        "A larger --patience continues this run.",
        "max_trials": "Stopped at max_trials. A larger --max-trials continues this run.",
        "max_time": "Stopped at max_time.",
        "max_cost_usd": f"Stopped at max_cost_usd, having spent ${run.cost_usd:.2f}.",
        "exhausted": "Stopped because the proposer had nothing left to try.",
    }[run.stopped]
