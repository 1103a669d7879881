"""Proves, before any trial, that the project can be measured as it stands."""

import math
import re
from functools import partial

from signalforge_lab.tuner.bench import Bench
from signalforge_lab.tuner.keeping import measure_baseline
from signalforge_lab.tuner.measurement import BreachError, CrashError, Standing, figure, same
from signalforge_lab.tuner.project import Project
from signalforge_lab.tuner.spec import Spec
from signalforge_shared.errors import BadInputError

_SHOWN_LINES = 12
_DRIFT = 0.5  # of the larger number. A machine can be twice as slow on another day.


def establish_baseline(bench: Bench) -> Standing:
    original = bench.workspace.snapshot.artifacts
    try:
        baseline = measure_baseline(partial(bench.measure, original))
    except CrashError as crash:
        raise refusal(
            bench,
            f"The baseline gives no repeatable number: {crash}.",
            "`measure` runs in a copy of the spec's folder. Each time, it must exit with 0 within "
            f"`timeout`, and {how_to_print(bench.spec)}",
        ) from crash
    output = bench.last_output
    try:
        bench.check_guards(original)
    except BreachError as breach:
        raise refusal(
            bench, f"The baseline {breach}.", "Each guard must pass before anything is changed."
        ) from breach
    bench.last_output = output
    return baseline


def how_to_print(spec: Spec) -> str:
    if spec.metric:
        return f"print a line such as `{spec.metric}: 0.93`, or JSON with that key."
    return 'print the number alone on its last line. To read `NAME: 0.93`, set metric = "NAME".'


def refusal(bench: Bench, problem: str, remedy: str) -> BadInputError:
    command, *output = bench.last_output.split("\n")
    shown = "".join(f"\n    {line}" for line in [command, *output[-_SHOWN_LINES:]])
    return BadInputError(f"{problem}\n{remedy}{shown if output else ''}")


def describe_baseline(baseline: Standing) -> str:
    cases = f", over {len(baseline.cases)} cases" if baseline.cases else ""
    if baseline.exact:
        return f"{figure(baseline.mean)}, the same in {len(baseline.values)} runs{cases}"
    spread = f"{figure(baseline.mean)} ± {figure(baseline.noise)}"
    return f"{spread} (standard deviation of {len(baseline.values)} runs){cases}"


def agree(earlier: Standing, now: Standing) -> bool:
    """Whether two baselines could come from the same measurement."""
    if earlier.exact and now.exact:
        close = same(earlier.mean, now.mean)
    else:
        noise = max(earlier.noise, now.noise)
        close = math.isclose(earlier.mean, now.mean, rel_tol=_DRIFT, abs_tol=3 * noise)
    return close and earlier.cases.keys() == now.cases.keys()


def cautions(project: Project) -> list[str]:
    """Ways in which this spec lets a trial get round the tuner."""
    spec, found = project.spec, []
    judges = [spec.measure, *spec.guards]
    programs = (re.match(r"(?:\S*(?:python[\d.]*|sh|node) +)?(\S+)", judge) for judge in judges)
    for name in (program[1] for program in programs if program):
        file = project.spec_path.parent / name
        inside = file.is_file() and file.resolve().is_relative_to(project.root)
        if inside and project.is_artifact(project.path_of(name)):
            found.append(f"{name} is an artifact and also a judge, so a trial can change its mark.")
    own_folder = re.compile(re.escape(str(project.root)) + r"(?![\w.-])(?!/\.?venv/)")
    for command in (*judges, spec.holdout, spec.proposer.command):
        if command and own_folder.search(command):
            found.append(f"`{command}` names your own folder, not the copy. Use a relative path.")
    return found
