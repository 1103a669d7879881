"""`signalforge tune`, on a small project whose score is the number in a file."""

import json
import subprocess
import sys
import time

import pytest

from signalforge.main import main
from signalforge_lab.stand_ins import messages

SPEC = """
artifacts = ["level.txt"]
measure = "sh score.sh"
direction = "max"
guards = ["test $(cat level.txt) -lt 50"]
holdout = "sh score.sh"
patience = 2
[proposer]
"""
CLIMB = "n=$(cat level.txt); [ $n -ge 3 ] || echo $((n + 1)) > level.txt"


@pytest.fixture(params=["git", "plain"])
def project(tmp_path, request):
    folder = tmp_path / "a project"
    folder.mkdir()
    for name, text in {
        "score.sh": "cat level.txt",
        "level.txt": "1\n",
        ".env": "KEY=dummy",
    }.items():
        (folder / name).write_text(text)
    if request.param == "git":
        commit = "git init -q && git add score.sh level.txt && git -c user.name=T -c user.email=t@t.example"
        subprocess.run(f"{commit} commit -qm Start", shell=True, cwd=folder, check=True)
    (folder / "draft.txt").write_text("Not committed")
    return folder


def propose(project, script):
    (project / "propose.sh").write_text(script)
    (project / "tune.toml").write_text(f'{SPEC}command = "sh propose.sh"')


@pytest.fixture
def tune(home, project, monkeypatch, capsys):
    """The command, in the project's folder. It runs in this process, to save Python's start."""
    monkeypatch.setenv("SIGNALFORGE_HOME", str(home.path))
    monkeypatch.chdir(project)

    def call(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["signalforge", "tune", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        assert ended.value.code == status, printed.err
        return printed

    return call


def result_of(tune):
    return json.loads(tune("run", "tune.toml", "--json").out)


def contents(project):
    return {file.name: file.read_bytes() for file in project.iterdir() if file.is_file()}


def test_gains_are_kept_and_reach_the_user_only_on_accept(tune, project):
    propose(project, CLIMB)
    before = contents(project)
    result = result_of(tune)
    assert (result["baseline"], result["best"], result["kept"]) == (1, 3, 2)
    assert contents(project) == before
    (project / "level.txt").write_text("7\n")
    tune("accept", status=2)
    (project / "level.txt").write_text("1\n")
    tune("accept")
    assert contents(project) == before | {"level.txt": b"3\n"}


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("echo 'echo 40' > score.sh; echo 2 > level.txt", "discard"),
        ("echo 99 > level.txt", "discard"),
        ("exit 1", "crash"),
    ],
    ids=["edits the scorer", "breaks a guard", "fails"],
)
def test_a_bad_proposal_is_not_kept(tune, project, script, status):
    propose(project, script)
    result = result_of(tune)
    assert (result["best"], result["kept"], result["trials"][0]["status"]) == (1, 0, status)


def test_a_kill_mid_trial_leaves_the_tree_untouched_and_the_run_resumes(
    home, tune, project, tmp_path
):
    mark = tmp_path / "paused"
    propose(project, f"{CLIMB}\nif [ $n = 2 ] && [ ! -e {mark} ]; then touch {mark}; sleep 5; fi")
    before = contents(project)
    with home.started("tune", "run", project / "tune.toml") as process:
        while not mark.exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    assert contents(project) == before
    assert (result_of(tune)["best"], len(tune("list").out.splitlines())) == (3, 1)


@pytest.mark.parametrize("printed", ["nan", "fine"])
def test_a_baseline_without_a_number_stops_the_run(tune, project, printed):
    propose(project, CLIMB)
    (project / "score.sh").write_text(f"echo {printed}")
    said = tune("run", status=2).err
    assert "baseline gives no repeatable number" in said and printed in said


@pytest.mark.parametrize("project", ["plain"], indirect=True)
class TestWithoutGit:
    @pytest.mark.parametrize("missing", ["artifacts", "measure", "direction"])
    def test_it_refuses_to_start_without(self, tune, project, missing):
        lines = [line for line in SPEC.split("\n") if not line.startswith(missing)]
        (project / "tune.toml").write_text("\n".join(lines) + 'command = "true"')
        assert missing in tune("run", status=2).err

    def test_ctrl_c_says_how_to_go_on(self, home, project, tmp_path):
        propose(project, f"touch {tmp_path}/paused; sleep 60")
        with home.started("tune", "run", project / "tune.toml") as process:
            while not (tmp_path / "paused").exists():
                assert process.poll() is None
                time.sleep(0.05)
        said = (home.path / "stderr.txt").read_text()
        assert process.returncode == 130 and "The same command resumes it" in said

    def test_ranges_are_searched(self, tune, project):
        (project / "params.toml").write_text("level = 1  # mine\n")
        (project / "tune.toml").write_text(
            'artifacts = ["params.toml"]\ndirection = "max"\nmeasure = "cut -c9 params.toml"\n'
            "[proposer.ranges]\nlevel = { low = 0, high = 3 }"
        )
        assert result_of(tune)["best"] == 3

    def test_a_model_proposes_through_its_tools(self, tune, project, server, monkeypatch):
        server.routes["*"] = messages.reply(
            ("write_artifact", {"file": "score.sh", "content": "echo 40"}),
            ("write_artifact", {"file": "level.txt", "content": "2"}),
            ("finish_proposal", {"description": "Raise it"}),
        )
        monkeypatch.setenv("KEY", "dummy")
        (project / "tune.toml").write_text(
            f'{SPEC}model = "m"\napi_key_env = "KEY"\nbase_url = "{server.url}"'
        )
        assert result_of(tune)["best"] == 2
        assert "KEY=dummy" not in repr(server.requests)


def test_init_writes_a_spec_that_runs(tune):
    given = ["--artifact", "level.txt", "--measure", "sh score.sh", "--direction", "max"]
    tune("init", *given, "--proposer", CLIMB)
    assert result_of(tune)["best"] == 3
