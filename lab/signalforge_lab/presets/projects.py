"""A ready-made spec is a small project in the home, whose artifacts mirror the user's settings."""

import shlex
import shutil
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

from signalforge import demo, settings_file
from signalforge.home import Home
from signalforge_agent.policies import Name, Policies
from signalforge_lab.corpus import Corpus
from signalforge_lab.presets import interests, weeks
from signalforge_lab.tuner.spec import MODEL_KEYS
from signalforge_shared.config.models import Stage
from signalforge_shared.errors import BadInputError

NAMES = ("brief", "local-judge", "curator-policy", "editor-policy", "search", "interests")
SETTINGS = "settings.toml"
LABELS = "labels.jsonl"
ORIGINAL = "original"

_THRESHOLDS = ("join_threshold", "continue_threshold", "merge_threshold")
# What the tuned settings of each table may be.
_RANGES = {
    "brief": {"low": 6, "high": 20},
    "curator": {"low": 0.15, "high": 0.9, "step": 0.05},
    "search": {"low": 0.0, "high": 3.0, "step": 0.05},
    "weights": {"low": -1.0, "high": 1.0, "step": 0.25},
}
_POLICIES: dict[str, tuple[Stage, tuple[Name, ...]]] = {
    "curator-policy": ("curator", ("events", "changes")),
    "editor-policy": ("editor", ("style",)),
}


def folder_of(home: Home, name: str) -> Path:
    return home.path / "specs" / name


def name_of(home: Home, spec_path: Path) -> str | None:
    return next((name for name in NAMES if spec_path.parent == folder_of(home, name)), None)


def prepare(
    home: Home, name: str, labels: Path | None, *, within_day: bool, feedback: Sequence[str] = ()
) -> Path:
    """Write the project, and return its spec. Without labels, the demo's invented ones are used."""
    folder = folder_of(home, name)
    if name == "interests":
        interests.require_enough(feedback)
    elif not Corpus.read(labels or demo.ITEMS).stories and name != "editor-policy":
        raise BadInputError(f'No line of {labels} has a "story" to measure against.')
    _clear(folder)
    if name == "interests":
        (folder / LABELS).write_text("\n".join(feedback) + "\n", "utf-8")
    else:
        shutil.copyfile(labels or demo.ITEMS, folder / LABELS)
    return _write_spec(home, name, within_day=within_day)


def prepare_brief(home: Home, labelled_weeks: Sequence[Path]) -> Path:
    weeks.check(labelled_weeks)
    folder = folder_of(home, "brief")
    _clear(folder)
    weeks.copy_into(folder, labelled_weeks)
    return _write_spec(home, "brief")


def _clear(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / ORIGINAL).mkdir(parents=True)


def _write_spec(home: Home, name: str, *, within_day: bool = False) -> Path:
    folder, artifacts = folder_of(home, name), mirror(home, name)
    for artifact in artifacts:
        shutil.copyfile(folder / artifact, folder / ORIGINAL / artifact)

    program = (
        f"{shlex.quote(sys.executable)} -m signalforge_lab.presets.measure {name}"
        + " --within-day" * within_day
    )
    spec: dict[str, Any] = {
        "artifacts": artifacts,
        "measure": program,
        "direction": "max",
        "root": ".",
        # These commands are known to read the copy, and a replay with a model costs money.
        "check_damage": False,
    }
    spec |= {"holdout": f"{program} --holdout", "timeout": "2h", "risk": 0.05}
    if name == "brief":
        spec["holdout_files"] = [weeks.HOLDOUT]
    if name in ("brief", "local-judge", *_POLICIES):
        spec["guards"] = [f"{program} --guard"]
    (folder / "tune.toml").write_text(tomlkit.dumps(spec | _search(home, name)), "utf-8")
    return folder / "tune.toml"


def mirror(home: Home, name: str) -> list[str]:
    """Write the artifacts from the user's settings as they are now, and return their names."""
    folder, settings = folder_of(home, name), home.settings()
    if name in _POLICIES:
        texts = Policies.load(home.config_file, settings).texts
        files = {f"{policy}.md": texts[policy] for policy in _POLICIES[name][1]}
    elif name == "interests":
        verdicts = interests.read((folder / LABELS).read_text("utf-8").splitlines())
        files = {
            SETTINGS: tomlkit.dumps({"weights": interests.weights(settings.interests, verdicts)})
        }
    elif name == "search":
        files = {SETTINGS: tomlkit.dumps({"search": settings.search.model_dump()})}
    else:
        tables = {"curator": settings.curator.model_dump(include=set(_THRESHOLDS))}
        if name == "brief":
            tables["brief"] = {"max_stories": settings.brief.max_stories}
        files = {SETTINGS: tomlkit.dumps(tables)}
    for file, text in files.items():
        (folder / file).write_text(text, "utf-8")
    return list(files)


def adopt(home: Home, name: str) -> list[Path]:
    """Carry accepted artifacts into the user's own files, and return those."""
    folder = folder_of(home, name)
    if name in _POLICIES:
        policies = home.config_file.with_name("policies")
        policies.mkdir(exist_ok=True)
        files = [f"{policy}.md" for policy in _POLICIES[name][1]]
        changed = [
            file
            for file in files
            if (folder / file).read_bytes() != (folder / ORIGINAL / file).read_bytes()
        ]
        return [Path(shutil.copyfile(folder / file, policies / file)) for file in changed]
    for table, values in tomllib.loads((folder / SETTINGS).read_text("utf-8")).items():
        if name == "interests":
            settings_file.weigh_interests(home, values)
        else:
            settings_file.set_values(home, table, values)
    return [home.config_file]


def _search(home: Home, name: str) -> dict[str, Any]:
    """The proposer, and when it stops."""
    if name in _POLICIES:
        stage = _POLICIES[name][0]
        if not (chain := home.settings().chain(stage)):
            raise BadInputError(
                f"Only a model reads the {stage}'s policy: add one under [[models]] first."
            )
        proposer = chain[0].model_dump(include=MODEL_KEYS, exclude_none=True)
        return {"max_trials": 10, "max_cost_usd": 20.0, "proposer": proposer}
    tables = tomllib.loads((folder_of(home, name) / SETTINGS).read_text("utf-8"))
    ranges = {f"{table}.{key}": _RANGES[table] for table in tables for key in tables[table]}
    # Each trial of the brief replays whole weeks.
    patience, max_trials = (8, 24) if name == "brief" else (20, 60)
    return {"patience": patience, "max_trials": max_trials, "proposer": {"ranges": ranges}}
