import json
import os

import psutil
import pytest

from signalforge.home_folder import HomeFolder
from signalforge.supervisor import launching
from signalforge.supervisor.messages import Launch

REPORTER = "import json, os, sys; print(json.dumps(dict(os.environ))); sys.exit(7)"


@pytest.fixture
def launch(tmp_path):
    (tmp_path / "reporter.py").write_text(REPORTER)
    environment = {"PYTHONPATH": f"{tmp_path}:{os.environ.get('PYTHONPATH', '')}", "KEY": "dummy"}
    return Launch(module="reporter", environment=environment, log=tmp_path / "reporter.log")


@pytest.fixture
def launcher(tmp_path):
    launcher = launching.Launcher(HomeFolder(tmp_path))
    yield launcher
    launcher.stop()


def test_a_fork_has_only_its_own_variables_its_log_and_its_exit_status(launcher, launch):
    assert launcher.start(launch).wait(30) == 7
    assert json.loads(launch.log.read_text()) == launch.environment


def test_a_service_starts_although_the_template_is_frozen(launcher, launch, monkeypatch):
    monkeypatch.setattr(launching, "_PATIENCE_SECONDS", 0.1)
    before = set(psutil.Process().children())
    launcher.prepare(launch.environment)
    (template,) = set(psutil.Process().children()) - before
    template.suspend()
    assert launcher.start(launch).wait(30) == 7
    assert not template.is_running()
