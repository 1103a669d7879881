"""The example projects in examples/tuning."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.tuning import limited

EXAMPLES = Path(__file__).parents[2] / "examples" / "tuning"


@pytest.mark.parametrize("name", ["http-latency", "test-time"])
def test_an_example_passes_its_own_guards_and_runs_a_trial(home, tmp_path, name):
    spec = limited(shutil.copytree(EXAMPLES / name, tmp_path / name) / "tune.toml", 1)
    result = json.loads(home.output("tune", "run", spec, "--json"))
    assert result["baseline"] > 0
    assert [trial["status"] for trial in result["trials"]] in (["keep"], ["discard"])
