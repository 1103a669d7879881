import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "source", ["def test_it(): pytest.skip()", "pytest.importorskip('no_such_module')"]
)
def test_a_skipped_test_fails_the_run(tmp_path, source):
    (tmp_path / "test_it.py").write_text(f"import pytest\n{source}\n")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-c",
        "pyproject.toml",
        "-p",
        "no:cacheprovider",
        tmp_path,
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert "A test may not be skipped" in done.stdout
