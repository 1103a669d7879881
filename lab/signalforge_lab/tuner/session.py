"""Starts a run, or takes up an earlier one, and sees it to its end."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from signalforge_lab.tuner.baseline import agree, cautions, describe_baseline, establish_baseline
from signalforge_lab.tuner.bench import Bench
from signalforge_lab.tuner.damage import check_damage
from signalforge_lab.tuner.history import History
from signalforge_lab.tuner.loop import Loop, Say
from signalforge_lab.tuner.measurement import BreachError, CrashError, Standing, same
from signalforge_lab.tuner.project import Project, open_project
from signalforge_lab.tuner.proposers import make_proposer
from signalforge_lab.tuner.record import Run
from signalforge_lab.tuner.snapshot import take_snapshot
from signalforge_lab.tuner.spec_file import load_spec
from signalforge_lab.tuner.store import RunFolder, Store
from signalforge_lab.tuner.workspace import Workspace, remove


def tune(
    spec_path: Path,
    store: Store,
    say: Say,
    *,
    fresh: bool = False,
    limits: Mapping[str, int] | None = None,
) -> Run:
    """`limits` are laid over the spec's own."""
    project = open_project(load_spec(spec_path).model_copy(update=limits), spec_path)
    run = None
    try:
        with store.claim(spec_path) as scratch:
            bench = set_up_bench(project, store, scratch, say)
            proposer = make_proposer(bench, say)
            run = (None if fresh else _resume(bench, store, say)) or _begin(bench, store, say)
            Loop(run, store.folder(run.id), bench, proposer, say).go()
    except KeyboardInterrupt:
        say(_farewell(run, fresh=fresh))
        raise
    return run


def set_up_bench(project: Project, store: Store, scratch: Path, say: Say) -> Bench:
    snapshot = take_snapshot(project, scratch / "snapshot", {store.home, store.path})
    for caution in cautions(project):
        say(f"Caution: {caution}")
    # Some tools take a project's name from its folder's, so the copy keeps it.
    workspace = Workspace(project, snapshot, scratch / "work" / project.root.name)
    workspace.reset(snapshot.artifacts)
    return Bench(workspace, scratch)


def prove_baseline(bench: Bench, say: Say) -> tuple[Standing, list[str]]:
    """The baseline, and what is doubtful about the commands that gave it."""
    baseline, output = establish_baseline(bench), bench.last_output
    say(f"Baseline: {describe_baseline(baseline)}")
    doubts = []
    if bench.spec.check_damage:
        say("Damaging the copy's artifacts, to prove that the commands notice")
        doubts = check_damage(bench, baseline)
    for doubt in doubts:
        say(f"Caution: {doubt}")
    bench.last_output = output
    return baseline, doubts


def _farewell(run: Run | None, *, fresh: bool) -> str:
    if run is None:
        return "Interrupted before any trial. Your files are unchanged."
    return (
        f"Interrupted. Your files are unchanged, and run {run.id} is saved. The same command"
        f"{' without --fresh' if fresh else ''} resumes it, and `signalforge tune show {run.id}` "
        "shows its result so far."
    )


def _begin(bench: Bench, store: Store, say: Say) -> Run:
    project, snapshot = bench.workspace.project, bench.workspace.snapshot
    now, started = datetime.now(UTC), time.monotonic()
    folder = store.new_folder(now)
    try:
        branch = f"signalforge-tune/{folder.path.name}"
        history = History.begin(project, snapshot.artifacts, branch, folder.path / "history")
        bench.lend_repository(history, snapshot.artifacts, snapshot.artifacts)
        say("Measuring the baseline and its noise")
        baseline, doubts = prove_baseline(bench, say)
    except BaseException:
        remove(folder.path)
        raise
    folder.save_files(0, snapshot.artifacts)
    folder.note(0, "output.txt", bench.last_output)
    return Run(
        id=folder.path.name,
        started=now,
        spec_path=project.spec_path,
        spec=project.spec,
        root=project.root,
        snapshot_digest=snapshot.digest,
        outputs=bench.outputs,
        units=bench.units,
        history=history,
        baseline=baseline,
        incumbent=baseline,
        doubts=doubts,
        seconds=time.monotonic() - started,
        cost_usd=bench.take_cost(),
    )


def _resume(bench: Bench, store: Store, say: Say) -> Run | None:
    """The spec's last run, if it can go further and its trials still stand for the project."""
    project, snapshot = bench.workspace.project, bench.workspace.snapshot
    run = next((run for run in store.runs() if run.spec_path == project.spec_path), None)
    if run is None or run.accepted or (run.finished and not run.has_room_under(project.spec)):
        return None
    folder = store.folder(run.id)
    stands = (
        run.spec.judges_like(project.spec)
        and run.root == project.root
        and folder.files(0) == snapshot.artifacts
        and run.history.is_intact()
    )
    if stands:
        bench.units = dict(run.units)
        incumbent = folder.files(run.best_trial)
        bench.lend_repository(run.history, incumbent, incumbent)
    if stands and run.snapshot_digest != snapshot.digest:
        say(f"Files have changed since run {run.id}. Checking that its results still stand")
        baseline, run.doubts = prove_baseline(bench, say)
        stands = agree(run.baseline, baseline) and _winners_stand(run, folder, bench)
    if not stands:
        bench.units = {}
        say(f"Run {run.id} cannot go on, since what it measured has changed. Starting anew")
        return None
    say(f"Resuming run {run.id} at trial {len(run.trials) + 1}")
    run.reopen(project.spec, snapshot.digest)
    run.cost_usd += bench.take_cost()
    bench.outputs |= run.outputs
    return run


def _winners_stand(run: Run, folder: RunFolder, bench: Bench) -> bool:
    """Whether the incumbent and the pool's leader still earn their places, guards and all."""
    standings = {run.best_trial: run.incumbent} if run.kept else {}
    if leader := run.pool.leader:
        standings[leader.trial] = leader.standing
    original = partial(bench.measure, folder.files(0))
    try:
        for number, standing in standings.items():
            files = folder.files(number)
            measure, guards = partial(bench.measure, files), partial(bench.check_guards, files)
            if standing.exact and run.baseline.exact:
                if not same(measure().value, standing.mean):
                    return False
                guards()
            elif run.rule.judge(run.baseline, original, measure, guards).outcome == "failed":
                return False
    except (CrashError, BreachError):
        return False
    return True
