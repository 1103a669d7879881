"""`signalforge service`, with stand-ins for systemctl and launchctl and a HOME of its own."""

import plistlib
import sys

import pytest
from typer.testing import CliRunner

from signalforge import autostart
from signalforge.commands import service
from signalforge_shared.errors import SignalForgeError

STAND_IN = """#!/bin/sh
read -r state < "$HOME/state"
case "$*" in
    *restart* | bootstrap*) echo running > "$HOME/state" ;;
    *disable* | bootout*) echo stopped > "$HOME/state" ;;
    *is-active* | print*) echo "state = $state"; [ "$state" = running ] ;;
esac
"""


@pytest.fixture
def user(tmp_path, monkeypatch):
    for folder in ("bin", '100% "my" $home'):
        (tmp_path / folder).mkdir()
    for program in ("systemctl", "launchctl"):
        (tmp_path / "bin" / program).write_text(STAND_IN)
        (tmp_path / "bin" / program).chmod(0o755)
    (tmp_path / "state").write_text("stopped\n")
    (folder := tmp_path / folder).joinpath("signalforge.toml").write_text(
        '[[notify]]\nkind = "slack"'
    )
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.setenv("SIGNALFORGE_HOME", str(folder))
    return tmp_path


def call(*arguments):
    return CliRunner().invoke(service.command, arguments, catch_exceptions=False)


@pytest.mark.parametrize("kind", [autostart.Systemd, autostart.Launchd])
def test_it_is_installed_without_keys_and_removed(user, monkeypatch, kind):
    monkeypatch.setattr(autostart, "manager", kind)
    monkeypatch.setenv("SLACK_WEBHOOK_URL", "dummy-key")
    assert call("status").exit_code == 1
    assert "SLACK_WEBHOOK_URL" in call("install").stderr
    assert call("install", "--port", "9000").exit_code == call("status").exit_code == 0
    written = kind().file.read_text()
    assert kind().file.is_relative_to(user)
    assert "--port=9000" in written and "dummy-key" not in written

    (user / "state").write_text("failed\n")
    assert "not running" in call("status").stdout
    assert "Removed" in call("remove").stdout and "not installed" in call("remove").stdout
    assert (user / "state").read_text() == "stopped\n"


def test_an_awkward_path_reaches_each_manager_as_it_is(user, monkeypatch):
    for kind in (autostart.Systemd, autostart.Launchd):
        monkeypatch.setattr(autostart, "manager", kind)
        call("install")
    unit = autostart.Systemd().file.read_text()
    assert rf'Environment="SIGNALFORGE_HOME={user}/100%% \"my\" $home"' in unit
    agent = plistlib.loads(autostart.Launchd().file.read_bytes())
    assert agent["EnvironmentVariables"]["SIGNALFORGE_HOME"] == f'{user}/100% "my" $home'
    assert agent["ProgramArguments"][0] == sys.executable


def test_without_a_running_systemd_the_cause_is_named_and_nothing_is_left(user, monkeypatch):
    monkeypatch.setattr(autostart, "manager", autostart.Systemd)
    (user / "bin/systemctl").write_text("#!/bin/sh\necho 'Failed to connect to bus' >&2; exit 1")
    with pytest.raises(SignalForgeError, match="connect to bus"):
        call("install")
    (user / "bin/systemctl").unlink()
    with pytest.raises(SignalForgeError, match="cron"):
        call("install")
    assert not autostart.Systemd().file.exists()
