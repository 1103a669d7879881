"""What a proposer is told: the aim, the artifacts, and how earlier trials went. No holdout."""

from pathlib import Path

from signalforge_lab.tuner.markdown import fenced
from signalforge_lab.tuner.measurement import figure
from signalforge_lab.tuner.record import Run, Trial
from signalforge_lab.tuner.store import RunFolder

_DETAILED_TRIALS = 5
_DETAIL_CHARACTERS = 2000


def briefing(run: Run, folder: RunFolder) -> str:
    spec = run.spec
    aim = "raise" if spec.direction == "max" else "lower"
    lines = [
        f"# Trial {len(run.trials) + 1}",
        "",
        f"Make one change that you expect to {aim} the number printed by `{spec.measure}`.",
        *([spec.goal] if spec.goal else []),
        "",
        f"- You may edit only: {', '.join(spec.artifacts)}. They hold the best version so far.",
        "- A trial that changes or leaves behind any other file is discarded.",
        *(f"- `{guard}` must still succeed." for guard in spec.guards),
        f"- The number began at {figure(run.baseline.mean)} and stands at {figure(run.best)}.",
        f"- A gain must exceed {figure(max(run.incumbent.noise, spec.min_gain))} and repeat.",
        "- The tuner measures and commits. Do not repeat a trial that failed.",
        "- End with one line that says what you changed.",
    ]
    if output := _read(folder.trial(run.best_trial) / "output.txt")[-_DETAIL_CHARACTERS:]:
        lines += ["", "## The measurement of the best version", "", fenced(output)]
    if run.trials:
        lines += ["", "## Earlier trials", ""]
        lines += [_outcome(trial) for trial in run.trials]
    for trial in run.trials[-_DETAILED_TRIALS:]:
        lines += _details(trial, folder.trial(trial.number))
    return "\n".join(lines) + "\n"


def _outcome(trial: Trial) -> str:
    value = "" if trial.value is None else f" at {figure(trial.value)}"
    return f"{trial.number}. {trial.status}{value} ({trial.reason}): {trial.description}"


def _details(trial: Trial, folder: Path) -> list[str]:
    lines = []
    if diff := _read(folder / "change.diff")[:_DETAIL_CHARACTERS]:
        lines += ["", f"### What trial {trial.number} changed", "", fenced(diff, "diff")]
    if not trial.valid and (output := _read(folder / "output.txt")[-_DETAIL_CHARACTERS:]):
        lines += ["", f"### The last output of trial {trial.number}", "", fenced(output)]
    return lines


def _read(file: Path) -> str:
    return file.read_text("utf-8") if file.exists() else ""
