"""The specs in examples/tuning. checks/test_tuning.py runs two of them."""

from pathlib import Path

from signalforge_lab.tuner.spec_file import load_spec

EXAMPLES = Path(__file__).parents[2] / "examples" / "tuning"


def test_each_example_is_a_valid_spec_with_a_holdout():
    specs = [load_spec(file) for file in EXAMPLES.glob("*/tune.toml")]
    assert len(specs) == 4 and all(spec.holdout for spec in specs)
