"""`signalforge tune`: optimise any project's files against a number."""

import os
import shlex
import sys
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from signalforge import exports, stack
from signalforge.commands.options import LineageOption
from signalforge.home import Home
from signalforge.terminal import inert, say
from signalforge_lab.presets import projects
from signalforge_lab.tuner import decision, session, starter, summary
from signalforge_lab.tuner.record import Run
from signalforge_lab.tuner.spec_file import DEFAULT_NAME, spec_path
from signalforge_lab.tuner.store import Store
from signalforge_shared.errors import BadInputError

command = typer.Typer(
    help="Change, measure, keep or undo, and repeat. Your files change only when you accept.",
    no_args_is_help=True,
)


class Direction(StrEnum):
    MAX = "max"
    MIN = "min"


SpecArgument = Annotated[Path, typer.Argument(metavar="[SPEC]", help="The spec, or its folder.")]
RunArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[RUN]", help="A run's id, or a spec. Default: this project's last run."
    ),
]


@command.command()
def init(
    spec: SpecArgument = Path(DEFAULT_NAME),
    artifact: Annotated[list[str] | None, typer.Option(help="A file that may change.")] = None,
    measure: Annotated[str, typer.Option(help="A command whose last line is the number.")] = "",
    metric: Annotated[str, typer.Option(help="The number's name, if it has one.")] = "",
    direction: Annotated[Direction | None, typer.Option(help="Which way is better.")] = None,
    guard: Annotated[list[str] | None, typer.Option(help="A command that must succeed.")] = None,
    holdout: Annotated[str, typer.Option(help="A measurement on unseen data.")] = "",
    proposer: Annotated[str, typer.Option(help="A command that edits the artifacts.")] = "",
    model: Annotated[str, typer.Option(help="A model to propose changes instead.")] = "",
) -> None:
    """Write a spec and try its measurement. If the spec exists, only try it."""
    path = spec_path(spec)
    answers = starter.Answers(
        artifact or [], measure, direction or "", guard or [], holdout, proposer, model, metric
    )
    if not path.exists():
        if sys.stdin.isatty():
            _ask_for_the_rest(answers)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(starter.draft_spec(answers), "utf-8")
        say(f"Wrote {path}")
        if not (answers.artifacts and answers.measure and answers.direction):
            print(f"Fill in its blanks, then try it: signalforge tune init {_quoted(spec)}")
            return
    elif any(vars(answers).values()):
        raise BadInputError(f"{path} exists. Edit it, and run init with no options to try it.")
    ready = starter.try_spec(path, _store(), say)
    before = "" if ready else "Fill in [proposer], then run"
    print(f"The spec works. {before or 'Run'}: signalforge tune run {_quoted(spec)}")


@command.command()
def run(
    spec: SpecArgument = Path(DEFAULT_NAME),
    json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Do not resume; start anew.")] = False,
    patience: Annotated[
        int | None, typer.Option(min=1, help="In place of the spec's. More continues a run.")
    ] = None,
    max_trials: Annotated[
        int | None, typer.Option(min=1, help="In place of the spec's. More continues a run.")
    ] = None,
    labels: Annotated[
        list[Path] | None,
        typer.Option(help="For a ready-made spec: your labelled file. For brief, one a week."),
    ] = None,
    within_day: Annotated[
        bool, typer.Option(help="Its labels do not link one day to another.")
    ] = False,
    lineage: LineageOption = "default",
) -> None:
    """Tune in a copy of the project, or continue the last run. SPEC may also name a ready-made
    one: brief, local-judge, curator-policy, editor-policy, search or interests."""
    store = _store()
    if not spec_path(spec).exists() and str(spec) in projects.NAMES:
        spec = _prepare(str(spec), labels or [], within_day, lineage)
    elif labels:
        raise BadInputError(f"--labels is for the ready-made specs: {', '.join(projects.NAMES)}.")
    given = {"patience": patience, "max_trials": max_trials}
    limits = {name: limit for name, limit in given.items() if limit}
    finished = session.tune(spec_path(spec), store, say, fresh=fresh, limits=limits)
    _print_result(store, finished, json)


@command.command()
def show(
    name: RunArgument = None,
    json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Print a run's result again, or its result so far."""
    store = _store()
    _print_result(store, _find(store, name), json)


@command.command("list")
def list_runs() -> None:
    """List the runs, newest first."""
    runs = _store().runs()
    if not runs:
        say("There are no runs.")
    for each in runs:
        print(inert(summary.list_line(each)))


@command.command()
def accept(
    name: RunArgument = None,
    trial: Annotated[int | None, typer.Option(help="This trial, in place of the best.")] = None,
) -> None:
    """Apply a run's best version to your files, unless they have changed since."""
    store = _store()
    chosen = _find(store, name)
    home = Home.locate()
    if preset := projects.name_of(home, chosen.spec_path):
        projects.mirror(home, preset)  # so that a setting changed since is seen as a conflict
    changed = decision.accept(store, chosen, trial)
    if preset and changed:
        changed = projects.adopt(home, preset)
    for caution in summary.cautions_on_accepting(chosen, trial or chosen.best_trial):
        say(f"Caution: {caution}")
    print(inert("\n".join(f"Changed {file}" for file in changed)) or "It is already applied.")


@command.command()
def discard(name: RunArgument = None) -> None:
    """Delete a run, with its report and its branch. Your files stay as they are."""
    store = _store()
    chosen = _find(store, name)
    if not decision.discard(store, chosen):
        say(f"The branch {chosen.history.branch} stays: you have it checked out or added to it.")
    print(f"Discarded run {chosen.id}.")


@command.command()
def skill() -> None:
    """Print the SKILL.md with which a coding agent can drive the tuner."""
    print(files("signalforge_lab.tuner").joinpath("SKILL.md").read_text("utf-8"), end="")


def _prepare(name: str, labels: list[Path], within_day: bool, lineage: str) -> Path:
    home = Home.locate()
    os.environ.update(home.environment())
    if name == "brief":
        return projects.prepare_brief(home, labels)
    if labels[1:]:
        raise BadInputError(f"{name} takes one file of --labels.")

    async def feedback() -> list[str]:
        async with stack.open_stack(home) as running:
            await running.require_lineage(lineage)
            return [
                line async for line in exports.lines(running.pool, exports.Kind.FEEDBACK, lineage)
            ]

    if not labels and name != "interests":
        say(
            "No --labels were given, so this runs on a small invented file. Do not accept its result."
        )
    given = stack.run(feedback()) if name == "interests" else []
    file = labels[0] if labels else None
    return projects.prepare(home, name, file, within_day=within_day, feedback=given)


def _find(store: Store, name: str | None) -> Run:
    if name in projects.NAMES and not spec_path(Path(name)).exists():
        name = str(projects.folder_of(Home.locate(), name))
    return decision.find_run(store, name, Path.cwd())


def _store() -> Store:
    return Store(Home.locate().path.resolve())


def _quoted(path: Path) -> str:
    return shlex.quote(str(path))


def _ask_for_the_rest(answers: starter.Answers) -> None:
    def ask(question: str) -> str:
        return str(typer.prompt(question, default="", show_default=False, err=True)).strip()

    answers.artifacts = answers.artifacts or [
        name.strip()
        for name in ask("Files that may change, with commas").split(",")
        if name.strip()
    ]
    answers.measure = answers.measure or ask("A command whose last line is the number")
    answers.direction = answers.direction or (
        "max" if typer.confirm("Is a higher number better?", default=None, err=True) else "min"
    )
    if not answers.guards and (guard := ask("A command that must keep succeeding (optional)")):
        answers.guards = [guard]
    if not (answers.proposer or answers.model):
        answers.proposer = ask("A command that proposes a change (optional for now)")


def _print_result(store: Store, run: Run, json: bool) -> None:
    folder = store.folder(run.id)
    if json:
        print(summary.result_of(run, folder).model_dump_json(indent=2))
        return
    lines = [*summary.findings(run), f"Report: {folder.report}"]
    if run.kept and not run.accepted and not run.regressed:
        lines.append(f"Your files are unchanged. To apply it: signalforge tune accept {run.id}")
    print(inert("\n".join(lines)))
