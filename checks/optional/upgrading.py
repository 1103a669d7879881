"""A home and a backup, made by the released code itself, go on under today's."""

import subprocess
from pathlib import Path

import pytest

from signalforge_lab.stand_ins import news
from signalforge_lab.trial_home import TrialHome
from tests.cli.test_running import FERRY
from tests.cli.test_storage import holds
from tests.support.pipeline import WORDS_ONLY

RELEASE = "e7d848e"
QUAKE = {
    "title": "Earthquake kills 40 people in Brill province",
    "link": "https://wire.example/quake",
    "description": "A magnitude 7.1 earthquake killed 40 people in Brill province on Tuesday.",
}


@pytest.mark.timeout(900)
def test_the_releases_home_and_backup_open_whole_and_go_on_to_a_new_brief(home, server, tmp_path):
    code, backup = tmp_path / "release", tmp_path / "backup.zip"
    code.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[2])
    subprocess.run(["tar", "-x"], input=archive, cwd=code, check=True)
    folders = [code / "cli", code / "lab", code / "shared", *code.glob("services/*")]
    released = TrialHome(home.path, {"PYTHONPATH": ":".join(map(str, folders))})
    assert released.call("service", "--help").returncode, "this is not the released code"

    server.routes["/feed"] = news.rss([FERRY])
    released.configure(WORDS_ONLY, [f"{server.url}/feed"])
    assert FERRY["title"] in released.output("run")
    then = {kind: released.export(kind) for kind in ("items", "ledger", "briefs")}
    released.output("backup", backup)

    restored = TrialHome(tmp_path / "restored")
    restored.output("restore", backup)
    server.routes["/feed"] = news.rss([FERRY, QUAKE])
    for each in (home, restored):
        assert holds({kind: each.export(kind) for kind in then}, then)
        brief = each.output("run")
        assert QUAKE["title"] in brief and FERRY["title"] not in brief
