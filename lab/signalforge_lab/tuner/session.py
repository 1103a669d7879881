"""Starts a run, or takes up an interrupted one, and sees it to its end."""

import time
from datetime import UTC, datetime
from pathlib import Path

from signalforge_lab.tuner.baseline import agree, cautions, describe_baseline, establish_baseline
from signalforge_lab.tuner.bench import Bench
from signalforge_lab.tuner.history import History
from signalforge_lab.tuner.loop import Loop, Say
from signalforge_lab.tuner.project import Project, open_project
from signalforge_lab.tuner.proposers import make_proposer
from signalforge_lab.tuner.record import Run
from signalforge_lab.tuner.snapshot import take_snapshot
from signalforge_lab.tuner.spec_file import load_spec
from signalforge_lab.tuner.store import Store, write_atomically
from signalforge_lab.tuner.workspace import Workspace, remove


def tune(spec_path: Path, store: Store, say: Say, *, fresh: bool = False) -> Run:
    project = open_project(load_spec(spec_path), spec_path)
    with store.claim(spec_path) as scratch:
        bench = set_up_bench(project, store, scratch, say)
        proposer = make_proposer(bench)
        run = (None if fresh else _resume(bench, store, say)) or _begin(bench, store, say)
        Loop(run, store.folder(run.id), bench, proposer, say).go()
    return run


def set_up_bench(project: Project, store: Store, scratch: Path, say: Say) -> Bench:
    snapshot = take_snapshot(project, scratch / "snapshot", {store.home, store.path})
    for caution in cautions(project):
        say(f"Caution: {caution}")
    # Some tools take a project's name from its folder's, so the copy keeps it.
    workspace = Workspace(project, snapshot, scratch / "work" / project.root.name)
    workspace.reset(snapshot.artifacts)
    return Bench(workspace, scratch)


def _begin(bench: Bench, store: Store, say: Say) -> Run:
    project, snapshot = bench.workspace.project, bench.workspace.snapshot
    now, started = datetime.now(UTC), time.monotonic()
    folder = store.new_folder(now)
    try:
        branch = f"signalforge-tune/{folder.path.name}"
        history = History.begin(project, snapshot.artifacts, branch, folder.path / "history")
        history.lend(bench.workspace.root)
        say("Measuring the baseline and its noise")
        baseline = establish_baseline(bench)
    except BaseException:
        remove(folder.path)
        raise
    say(f"Baseline: {describe_baseline(baseline)}")
    folder.save_files(0, snapshot.artifacts)
    write_atomically(folder.trial(0) / "output.txt", bench.last_output.encode())
    return Run(
        id=folder.path.name,
        started=now,
        spec_path=project.spec_path,
        spec=project.spec,
        root=project.root,
        snapshot_digest=snapshot.digest,
        outputs=bench.outputs,
        history=history,
        baseline=baseline,
        incumbent=baseline,
        seconds=time.monotonic() - started,
        cost_usd=bench.take_cost(),
    )


def _resume(bench: Bench, store: Store, say: Say) -> Run | None:
    """The spec's interrupted run, if its trials still stand for the project as it is now."""
    project, snapshot = bench.workspace.project, bench.workspace.snapshot
    run = next((run for run in store.runs() if run.spec_path == project.spec_path), None)
    if run is None or run.finished or run.accepted:
        return None
    stands = (
        run.spec.judges_like(project.spec)
        and run.root == project.root
        and store.folder(run.id).files(0) == snapshot.artifacts
        and run.history.is_intact()
    )
    if stands:
        run.history.lend(bench.workspace.root)
    if stands and run.snapshot_digest != snapshot.digest:
        say("Files have changed since the interruption. Measuring the baseline again")
        stands = agree(run.baseline, establish_baseline(bench))
    if not stands:
        say(f"Run {run.id} was interrupted, but what it measured has changed. Starting anew")
        return None
    say(f"Resuming run {run.id} at trial {len(run.trials) + 1}")
    run.spec, run.snapshot_digest = project.spec, snapshot.digest
    run.cost_usd += bench.take_cost()
    bench.outputs |= run.outputs
    return run
