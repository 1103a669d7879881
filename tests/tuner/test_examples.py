"""The example projects in examples/tuning."""

import json
import shutil
from pathlib import Path

import pytest
import tomlkit

EXAMPLES = Path(__file__).parents[2] / "examples" / "tuning"


@pytest.mark.parametrize("name", ["http-latency", "test-time"])
def test_an_example_passes_its_own_guards_and_runs_a_trial(home, tmp_path, name):
    spec = shutil.copytree(EXAMPLES / name, tmp_path / name) / "tune.toml"
    written = tomlkit.parse(spec.read_text())
    written["max_trials"] = 1
    spec.write_text(tomlkit.dumps(written))
    result = json.loads(home.output("tune", "run", spec, "--json"))
    assert result["baseline"] > 0
    assert [trial["status"] for trial in result["trials"]] in (["keep"], ["discard"])
