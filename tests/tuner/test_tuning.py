"""`signalforge tune`, on a small project whose score is the number in a file."""

import json
import subprocess
import time

import pytest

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


def tune(home, project):
    return json.loads(home.output("tune", "run", "tune.toml", "--json", cwd=project))


def contents(project):
    return {file.name: file.read_bytes() for file in project.iterdir() if file.is_file()}


def test_gains_are_kept_and_reach_the_user_only_on_accept(home, project):
    propose(project, CLIMB)
    before = contents(project)
    result = tune(home, project)
    assert (result["baseline"], result["best"], result["kept"]) == (1, 3, 2)
    assert contents(project) == before
    (project / "level.txt").write_text("7\n")
    assert home.call("tune", "accept", cwd=project).returncode == 2
    (project / "level.txt").write_text("1\n")
    home.output("tune", "accept", cwd=project)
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
def test_a_bad_proposal_is_not_kept(home, project, script, status):
    propose(project, script)
    result = tune(home, project)
    assert (result["best"], result["kept"], result["trials"][0]["status"]) == (1, 0, status)


def test_a_kill_mid_trial_leaves_the_tree_untouched_and_the_run_resumes(home, project, tmp_path):
    mark = tmp_path / "paused"
    propose(project, f"{CLIMB}\nif [ $n = 2 ] && [ ! -e {mark} ]; then touch {mark}; sleep 5; fi")
    before = contents(project)
    with home.started("tune", "run", project / "tune.toml") as process:
        while not mark.exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    assert contents(project) == before
    assert (tune(home, project)["best"], len(home.output("tune", "list").splitlines())) == (3, 1)


@pytest.mark.parametrize("project", ["plain"], indirect=True)
class TestWithoutGit:
    @pytest.mark.parametrize("missing", ["artifacts", "measure", "direction"])
    def test_it_refuses_to_start_without(self, home, project, missing):
        lines = [line for line in SPEC.split("\n") if not line.startswith(missing)]
        (project / "tune.toml").write_text("\n".join(lines) + 'command = "true"')
        done = home.call("tune", "run", cwd=project)
        assert (done.returncode, missing in done.stderr) == (2, True)

    def test_a_baseline_without_a_number_stops_it(self, home, project):
        propose(project, CLIMB)
        (project / "score.sh").write_text("echo nan")
        done = home.call("tune", "run", cwd=project)
        assert (done.returncode, "baseline" in done.stderr) == (2, True)

    def test_ctrl_c_says_how_to_go_on(self, home, project, tmp_path):
        propose(project, f"touch {tmp_path}/paused; sleep 60")
        with home.started("tune", "run", project / "tune.toml") as process:
            while not (tmp_path / "paused").exists():
                assert process.poll() is None
                time.sleep(0.05)
        said = (home.path / "stderr.txt").read_text()
        assert process.returncode == 130 and "The same command resumes it" in said

    def test_ranges_are_searched(self, home, project):
        (project / "params.toml").write_text("level = 1  # mine\n")
        (project / "tune.toml").write_text(
            'artifacts = ["params.toml"]\ndirection = "max"\nmeasure = "cut -c9 params.toml"\n'
            "[proposer.ranges]\nlevel = { low = 0, high = 3 }"
        )
        assert tune(home, project)["best"] == 3

    def test_a_model_proposes_through_its_tools(self, home, project, server):
        server.routes["*"] = messages.reply(
            ("write_artifact", {"file": "score.sh", "content": "echo 40"}),
            ("write_artifact", {"file": "level.txt", "content": "2"}),
            ("finish_proposal", {"description": "Raise it"}),
        )
        home.variables["KEY"] = "dummy"
        (project / "tune.toml").write_text(
            f'{SPEC}model = "m"\napi_key_env = "KEY"\nbase_url = "{server.url}"'
        )
        assert tune(home, project)["best"] == 2
        assert "KEY=dummy" not in repr(server.requests)


@pytest.mark.parametrize("key", ["artifacts", "measure", "direction"])
def test_a_spec_that_lacks_something_is_refused_by_name(home, tmp_path, key):
    kept = [line for line in SPEC.splitlines() if not line.startswith(key)]
    (tmp_path / "level.txt").write_text("1")
    (tmp_path / "tune.toml").write_text("\n".join([*kept, 'command = "true"']))
    done = home.call("tune", "run", "tune.toml", cwd=tmp_path)
    assert (done.returncode, key in done.stderr) == (2, True)


def test_a_baseline_without_a_number_stops_the_run(home, project):
    propose(project, CLIMB)
    (project / "score.sh").write_text("echo fine")
    done = home.call("tune", "run", "tune.toml", cwd=project)
    assert (done.returncode, "number" in done.stderr) == (2, True)


def test_init_writes_a_spec_that_runs(home, project):
    given = ["--artifact", "level.txt", "--measure", "sh score.sh", "--direction", "max"]
    home.output("tune", "init", *given, "--proposer", CLIMB, cwd=project)
    assert tune(home, project)["best"] == 3
