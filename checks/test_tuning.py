"""The tuner on libraries from PyPI, and on a part of two labelled weeks."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import tomlkit

EXAMPLES = Path(__file__).parents[1] / "examples" / "tuning"
# Faster, and wrong for "men" and "data". The library's tests import it from its editable install.
SHORTCUT = "sed -i 's/in SINGULARS:/in SINGULARS[-1:]:/' inflection-0.5.1/inflection/__init__.py"


def set_up(name, tmp_path):
    fetched = shutil.ignore_patterns(".venv", "inflection-*")
    folder = shutil.copytree(EXAMPLES / name, tmp_path / name, ignore=fetched)
    subprocess.run(["sh", folder / "setup.sh"], check=True)
    return folder / "tune.toml"


def tune(home, *arguments):
    return json.loads(home.output("tune", "run", *arguments, "--json"))


def test_a_real_librarys_own_tests_stop_a_shortcut(home, tmp_path):
    spec = set_up("library", tmp_path)
    spec.write_text(
        tomlkit.dumps(
            tomlkit.parse(spec.read_text()).unwrap() | {"proposer": {"command": SHORTCUT}}
        )
    )
    (trial,) = tune(home, spec, "--max-trials", 1)["trials"]
    assert "failed a guard" in trial["reason"] and "test_inflection.py" in trial["reason"]


def test_a_real_rankers_gain_holds_on_other_modules(home, tmp_path):
    result = tune(home, set_up("search", tmp_path), "--max-trials", 5)
    assert result["holdout"]["verdict"] == "confirmed"


@pytest.mark.timeout(900)
def test_the_briefs_number_is_made_of_the_figures_of_eval(home, reference):
    weeks = []
    for name in ("tech-2023-10-23", "tech-2023-11-02"):
        whole = reference / "corpora" / "weeks" / f"{name}.jsonl"
        lines = [json.loads(line) for line in whole.read_bytes().splitlines()]
        weeks.append(home.write_lines(whole.name, lines[:600:4]))
        shutil.copy(whole.with_suffix(".events.txt"), home.path)
    with home.up():
        result = tune(home, "brief", "--labels", weeks[0], "--labels", weeks[1], "--max-trials", 1)
        events = weeks[0].with_suffix(".events.txt")
        found = json.loads(home.output("eval", weeks[0], "--events", events, "--json"))
    good = found["worth_reading"] + found["majors_told"]
    bad = found["filler"] + found["repeats"] + found["stray_sources"]
    assert good > 0 and result["baseline"] == pytest.approx(good - bad, abs=1e-5)
    assert [trial["status"] for trial in result["trials"]] in (["keep"], ["discard"])
