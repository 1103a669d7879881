import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from signalforge import main

ROOT = Path(__file__).parents[1]
obstacle = runpy.run_path(str(ROOT / "make/platform_check.py"))["obstacle"]


@pytest.mark.parametrize(
    ("platform", "advice"),
    [
        (("Linux", (3, 14), "x86_64", ""), None),
        (("Linux", (3, 15), "x86_64", ""), "3.11 to 3.14"),
        (("Darwin", (3, 9), "arm64", "15.1"), "3.11 to 3.14"),
        (("Darwin", (3, 14), "arm64", "14.0"), None),
        (("Darwin", (3, 13), "x86_64", "13.6"), None),
        (("Darwin", (3, 14), "x86_64", "15.1"), "3.13 or earlier"),
        (("Darwin", (3, 14), "arm64", "13.6"), "3.13 or earlier"),
        (("Windows", (3, 13), "AMD64", ""), "WSL"),
    ],
)
def test_make_explains_a_platform_that_has_no_wheels(platform, advice):
    found = obstacle(*platform)
    assert advice in found if advice else found is None


def test_on_windows_the_command_points_to_wsl(monkeypatch):
    monkeypatch.setattr(main, "sys", SimpleNamespace(platform="win32", exit=sys.exit))
    with pytest.raises(SystemExit, match="WSL"):
        main.main()


def test_a_windows_checkout_keeps_the_scripts_line_endings():
    checkout = ["git", "-c", "core.autocrlf=true", "cat-file", "--filters", ":deploy/install.sh"]
    assert b"\r" not in subprocess.check_output(checkout, cwd=ROOT)
