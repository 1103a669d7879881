"""What a proposer is told: the aim, the bar, and how earlier trials went. No holdout."""

from pathlib import Path

from signalforge_lab.tuner.keeping import LOOKS, PROVABLE
from signalforge_lab.tuner.markdown import fenced
from signalforge_lab.tuner.measurement import figure
from signalforge_lab.tuner.record import Run, Trial
from signalforge_lab.tuner.significance import fewest_wins
from signalforge_lab.tuner.store import RunFolder
from signalforge_lab.tuner.summary import standing_of, with_parts

_DETAILED_TRIALS = 5
_DETAIL_CHARACTERS = 2000
_NAMED_CASES = 12


def briefing(run: Run, folder: RunFolder) -> str:
    spec = run.spec
    aim = "raise" if spec.direction == "max" else "lower"
    number = f"`{spec.metric}`" if spec.metric else "the number"
    lines = [
        f"# Trial {len(run.trials) + 1}",
        "",
        f"Make one change that you expect to {aim} {number} printed by `{spec.measure}`.",
        *([spec.goal] if spec.goal else []),
        "",
        f"- You may edit only: {', '.join(spec.artifacts)}. They hold the best version so far.",
        "- A trial that changes or leaves behind any other file is discarded.",
        *(f"- `{guard}` must still succeed." for guard in spec.guards),
        f"- The number began at {figure(run.baseline.mean)} and stands at {figure(run.best)}.",
        *(f"- {line}" for line in _bar(run)),
        "- The tuner measures and commits. Do not repeat a trial that failed.",
        "- End with one line that says what you changed.",
    ]
    if output := _read(folder.trial(run.leading_trial) / "output.txt")[-_DETAIL_CHARACTERS:]:
        lines += ["", "## The measurement of the best version", "", fenced(output)]
    if run.trials:
        lines += ["", "## Earlier trials", ""]
        lines += [_outcome(trial) for trial in run.trials]
    for trial in run.trials[-_DETAILED_TRIALS:]:
        lines += _details(trial, folder.trial(trial.number))
    return "\n".join(lines) + "\n"


def _bar(run: Run) -> list[str]:
    """What the keep rule will ask of this trial."""
    spec, incumbent = run.spec, run.incumbent
    if incumbent.exact:
        least = f"a gain of at least {figure(spec.min_gain)}" if spec.min_gain else "a gain"
        lines = [f"To be kept, a change needs {least} that repeats."]
    else:
        least = f"{max(PROVABLE * incumbent.pair_noise, spec.min_gain):.2g}"
        lines = [
            f"The number is noisy, so a change must win a test on up to {LOOKS[-1]} pairs of runs. "
            f"A gain below about {least} may well be missed."
        ]
    if incumbent.cases:
        last_word = " At the end, unseen cases decide on the best of them." if spec.holdout else ""
        lines += [
            f"It must also win at least {fewest_wins(spec.risk)} of the {len(incumbent.cases)} "
            "cases, and more if it loses any.",
            "A change that wins fewer is not lost. It joins a pool, where changes are merged and "
            f"built on until together they win enough.{last_word}",
        ]
    if leader := run.pool.leader:
        value = figure(run.trial(leader.trial).value or 0)
        lines += [f"The files hold trial {leader.trial}, which leads the pool at {value}."]
    return lines


def _outcome(trial: Trial) -> str:
    value = "" if trial.value is None else f" at {figure(trial.value)}"
    return f"{trial.number}. {standing_of(trial)}{value} ({trial.reason}): {with_parts(trial)}"


def _details(trial: Trial, folder: Path) -> list[str]:
    lines = []
    if diff := _read(folder / "change.diff")[:_DETAIL_CHARACTERS]:
        lines += ["", f"### What trial {trial.number} changed", "", fenced(diff, "diff")]
    for verb, names in {"won": trial.won, "lost": trial.lost}.items():
        if names:
            more = [f"and {len(names) - _NAMED_CASES} more"] if names[_NAMED_CASES:] else []
            listed = fenced("\n".join([*names[:_NAMED_CASES], *more]))
            lines += ["", f"### The cases that trial {trial.number} {verb}", "", listed]
    if not trial.valid and (output := _read(folder / "output.txt")[-_DETAIL_CHARACTERS:]):
        lines += ["", f"### The last output of trial {trial.number}", "", fenced(output)]
    return lines


def _read(file: Path) -> str:
    return file.read_text("utf-8") if file.exists() else ""
