"""What befalls a home while it runs."""

import shutil
import subprocess

import pytest

from signalforge import needs, processes
from signalforge.home import Home
from signalforge.supervisor.link import Link
from signalforge_shared.errors import SignalForgeError


def test_a_copied_home_leaves_the_originals_processes_alone(tmp_path):
    original = Home.at(tmp_path / "original")
    with subprocess.Popen(["sleep", "60"]) as child:
        processes.record(child.pid, original.run_file("curator.pid"))
        copy = Home.at(shutil.copytree(original.path, tmp_path / "copy"))
        processes.stop_stale(copy.run_file("curator.pid"))
        assert child.poll() is None
        processes.stop_stale(original.run_file("curator.pid"))
        assert child.poll() is not None


async def test_a_moved_home_stops_and_starts_again_in_its_new_place(home, tmp_path):
    before = Link(home.home, needs.of(home.home, []))
    async with before.held():
        home.path = home.path.rename(tmp_path / "moved")
        after = Link(home.home, needs.of(home.home, []))
        async with after.held():
            assert [each.name for each in after.report.processes if each.pid] == ["postgres"]
        with pytest.raises(SignalForgeError, match="was moved"):
            _ = before.report
