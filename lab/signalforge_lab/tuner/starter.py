"""`tune init`: writes a first spec, and tries a spec's commands without making a trial."""

from dataclasses import dataclass
from pathlib import Path

import tomlkit

from signalforge_lab.tuner.baseline import how_to_print, refusal
from signalforge_lab.tuner.history import History
from signalforge_lab.tuner.loop import Say
from signalforge_lab.tuner.measurement import CrashError
from signalforge_lab.tuner.project import open_project
from signalforge_lab.tuner.proposers import make_proposer
from signalforge_lab.tuner.session import prove_baseline, set_up_bench
from signalforge_lab.tuner.spec_file import NO_PROPOSER, load_spec
from signalforge_lab.tuner.store import Store


@dataclass
class Answers:
    """What the user has said so far. The rest is left blank in the spec."""

    artifacts: list[str]
    measure: str
    direction: str
    guards: list[str]
    holdout: str
    proposer: str
    model: str
    metric: str = ""


def draft_spec(answers: Answers) -> str:
    lines = [
        _line("artifacts", answers.artifacts, "all that may change"),
        _line("measure", answers.measure, "its last line is the number"),
        _option("metric", answers.metric, "accuracy", "or read the number by its name"),
        _line("direction", str(answers.direction), '"max" or "min"'),
        _line("guards", answers.guards, "each must exit with 0"),
        _option("holdout", answers.holdout, "python score.py --test", "checks the winner, once"),
        _option("min_gain", "", 0.01, "the least gain worth having"),
        _line("patience", 5, "stop after this many trials without a gain"),
        _option("max_time", "", "1h", "there are also max_trials and max_cost_usd"),
        "",
        _remarked("[proposer]", "give exactly one of these"),
        _option("command", answers.proposer, "python propose.py", "a script or a coding agent"),
        _option("model", answers.model, "claude-sonnet-5-6", "with its key in ANTHROPIC_API_KEY"),
        _option("provider", "", "openai", "for OpenAI, or with base_url for Ollama and others"),
        _remarked("# ranges.workers = { low = 1, high = 8 }", "in TOML, JSON, YAML or Python"),
    ]
    return "\n".join(lines) + "\n"


def _option(key: str, given: str, example: object, remark: str) -> str:
    return _line(key, given, remark) if given else _line(f"# {key}", example, remark)


def _line(key: str, value: object, remark: str) -> str:
    return _remarked(f"{key} = {tomlkit.item(value).as_string()}", remark)


def _remarked(line: str, remark: str) -> str:
    return f"{line:<40}  # {remark}"


def try_spec(spec_path: Path, store: Store, say: Say) -> bool:
    """Run the spec's commands as a run would, and keep nothing. False if it has no proposer yet."""
    project = open_project(load_spec(spec_path, needs_proposer=False), spec_path)
    with store.claim(spec_path) as scratch:
        bench = set_up_bench(project, store, scratch, say)
        make_proposer(bench, say)
        original = bench.workspace.snapshot.artifacts
        history = History.begin(project, original, "tune", scratch / "history")
        bench.lend_repository(history, original, original)
        say("Trying the measurement")
        prove_baseline(bench, say)
        if project.spec.holdout:
            try:
                bench.measure_holdout(original)
            except CrashError as crash:
                remedy = f"Like `measure`, it must {how_to_print(project.spec)}"
                raise refusal(bench, f"The holdout gives no number: {crash}.", remedy) from crash
            say("The holdout works. Its number is withheld")
    return project.spec.proposer != NO_PROPOSER
