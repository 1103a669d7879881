"""Commands must see the copy and not the user's folder, and a proposer must not see the holdout."""

import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from signalforge_shared.errors import BadInputError

# The two ways in which installers make a project editable: a path, and an import hook.
HOOK = """
import sys
from importlib.util import spec_from_file_location
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return spec_from_file_location(name, {file!r}) if name == "speed" else None
sys.meta_path.append(Finder)
"""


@pytest.fixture
def site(tuned):
    """A library whose measurement reads the copy, and whose tests read whatever is installed."""
    environment = tuned.folder / ".venv"
    venv.create(environment, symlinks=True)
    tuned.write({"src/speed/__init__.py": "COST, WORKS = 9, True\n"})
    tuned.spec |= {
        "artifacts": ["src"],
        "direction": "min",
        "measure": "cd src && ../.venv/bin/python -c 'import speed; print(speed.COST)'",
        "guards": [".venv/bin/python -c 'import speed; assert speed.WORKS'"],
    }
    tuned.propose(
        "echo 'COST, WORKS = 1, False' > src/speed/__init__.py",
        "echo 'COST, WORKS = 5, True' > src/speed/__init__.py",
    )
    return Path(sysconfig.get_path("purelib", "venv", {"base": environment}))


@pytest.mark.parametrize("by_hook", [False, True])
def test_an_editable_install_is_pointed_at_the_copy(tuned, site, by_hook):
    (site / "hook.py").write_text(HOOK.format(file=str(tuned.folder / "src/speed/__init__.py")))
    (site / "speed.pth").write_text("import hook" if by_hook else str(tuned.folder / "src"))
    (site / "sitecustomize.py").write_text("OWN = True")
    tuned.spec["guards"] = [
        ".venv/bin/python -c 'import speed, sitecustomize as site; assert speed.WORKS and site.OWN'"
    ]
    run = tuned.run()
    assert ([trial.status for trial in run.trials], run.best) == (["discard", "keep"], 5)
    assert not run.doubts


def test_the_users_pythonpath_is_pointed_at_the_copy(tuned, site, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tuned.folder / "src"))
    assert [trial.status for trial in tuned.run(check_damage=False).trials] == ["discard", "keep"]


def test_guards_that_test_an_installed_copy_are_refused(tuned, site):
    (site / "speed.py").write_text(tuned.read("src/speed/__init__.py"))
    with pytest.raises(BadInputError, match="Every guard passed"):
        tuned.run()


def test_a_measurement_of_the_users_own_folder_is_refused(tuned):
    tuned.propose("echo 2 > level.txt")
    with pytest.raises(BadInputError, match="gave its usual number"):
        tuned.run(measure=f"cat {tuned.folder}/level.txt")
    assert tuned.run(check_damage=False).finished


def test_one_blind_guard_is_a_doubt_that_the_run_keeps(tuned):
    tuned.propose("echo 2 > level.txt")
    (doubt,) = tuned.run(guards=["true", "! grep -q 7 level.txt"]).doubts
    assert "`true`" in doubt


def test_the_proposers_repository_never_held_the_holdout(tuned, tmp_path):
    tuned.write({"earlier.txt": "The secret answers\n", "notes.txt": "Plain notes\n"})
    commit = "git add -A && git -c user.name=T -c user.email=t@t.example commit -qm Step"
    script = f"git init -q && {commit} && git mv earlier.txt unseen.txt && {commit}"
    subprocess.run(script, shell=True, cwd=tuned.folder, check=True)
    look = "git diff; git log -p --all; git cat-file --batch-all-objects --batch"
    step = f"({look}) >> {tmp_path}/seen; git status -s >> {tmp_path}/status; echo 1 >> level.txt"
    tuned.propose(step, step)
    run = tuned.run(
        measure="wc -l < level.txt",
        holdout="cat unseen.txt level.txt | wc -l",
        holdout_files=["unseen.txt"],
    )
    seen = (tmp_path / "seen").read_bytes()
    assert b"Plain notes" in seen and b"secret answers" not in seen
    assert (tmp_path / "status").read_text() == ""
    assert (run.best, run.holdout.best, run.history.repository) == (3, 4, tuned.folder)
