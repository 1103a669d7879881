"""Writes what a person reads before deciding: the report, its chart, the diff and results.tsv."""

import csv
import io
import shlex

from signalforge_lab.tuner.baseline import describe_baseline
from signalforge_lab.tuner.chart import draw_chart
from signalforge_lab.tuner.diff import unified_diff
from signalforge_lab.tuner.markdown import escaped, fenced
from signalforge_lab.tuner.measurement import figure
from signalforge_lab.tuner.record import Run, Trial
from signalforge_lab.tuner.shell import printable
from signalforge_lab.tuner.store import RunFolder, write_atomically
from signalforge_lab.tuner.summary import findings, standing_of, with_parts

_COLUMNS = ("trial", "status", "value", "commit", "seconds", "cost_usd", "description", "reason")


def write_report(run: Run, folder: RunFolder) -> None:
    diff = unified_diff(folder.files(0), folder.files(run.best_trial))
    for file, text in (
        (folder.results, _results(run)),
        (folder.diff, diff),
        (folder.path / "chart.svg", draw_chart(run)),
        (folder.report, printable(_report(run, diff))),
    ):
        write_atomically(file, text.encode(errors="surrogateescape"))


def _results(run: Run) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(
        text, _COLUMNS, extrasaction="ignore", delimiter="\t", lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows({"trial": trial.number, **trial.model_dump()} for trial in run.trials)
    return text.getvalue()


def _report(run: Run, diff: str) -> str:
    spec = run.spec
    better = "higher" if spec.direction == "max" else "lower"
    facts = {
        "Spec": str(run.spec_path),
        "Measure": f"{spec.measure} ({better} is better)",
        "Guards": "; ".join(spec.guards) or "none",
        "Baseline": describe_baseline(run.baseline),
        "Spent": f"{run.seconds:.0f} s" + (f" and ${run.cost_usd:.2f}" if run.cost_usd else ""),
    }
    parts = {number for trial in run.kept for number in trial.parts}
    lead, *rest = map(escaped, findings(run))
    blocks = [
        f"# Tuning run {run.id}",
        " ".join([f"**{lead}**", *rest]),
        "![The number at each trial](chart.svg)",
        "\n".join(f"- {name}: {escaped(fact)}" for name, fact in facts.items()),
        "## What improved the tuned number only" if run.regressed else "## What worked",
        _table([trial for trial in run.trials if trial.number in parts]),
        "## What was not kept",
        _table([trial for trial in run.trials if trial.number not in parts]),
    ]
    if run.kept:
        blocks += ["## The change", fenced(diff, "diff")]
    blocks += ["## Your decision", fenced("\n".join(next_steps(run)), "sh")]
    return "\n\n".join(blocks) + "\n"


def next_steps(run: Run) -> list[str]:
    discard = f"signalforge tune discard {run.id}  # forget the run"
    if not run.kept or run.regressed:
        return [discard]
    repository = shlex.quote(str(run.history.repository))
    return [
        f"git -C {repository} log --patch -{len(run.kept)} {run.history.branch}",
        f"signalforge tune accept {run.id}   # apply the change to your files",
        discard,
    ]


def _table(trials: list[Trial]) -> str:
    if not trials:
        return "Nothing."
    rows = [
        f"| {trial.number} | {standing_of(trial)} "
        f"| {'' if trial.value is None else figure(trial.value)} "
        f"| {escaped(with_parts(trial))} | {escaped(trial.reason)} |"
        for trial in trials
    ]
    return "\n".join(["| Trial | Status | Number | Change | Why |", "|--:|---|--:|---|---|", *rows])
