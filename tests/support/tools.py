"""Finds Node, Chromium and Dovecot, or gets them.

`python -m tests.support.tools node` prints Node's folder. `chromium` and `dovecot` get those.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from signalforge.servers import downloads
from signalforge_shared.folders import cache_dir


def node():
    if shutil.which("node") and (npm := shutil.which("npm")):
        return Path(npm).parent
    prefix = cache_dir() / "tools" / "node"
    downloads.install_from_conda_forge(["nodejs>=20"], prefix, title="Node")
    return prefix / "bin"


def chromium():
    """None means Playwright's own download."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def install_chromium():
    if chromium():
        return
    _install_from_debian("chromium")
    if not chromium():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


def dovecot():
    """conda-forge has no IMAP server."""
    places = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    if not shutil.which("dovecot", path=places):
        _install_from_debian("--no-install-recommends", "dovecot-imapd")
    if not (found := shutil.which("dovecot", path=places)):
        raise RuntimeError("The mail tests need Dovecot 2.3: install dovecot-imapd.")
    return found


def _install_from_debian(*arguments):
    if os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        subprocess.run(
            ["apt-get", "install", "-y", "-qq", *arguments],
            env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
            check=False,
            stdout=subprocess.DEVNULL,
        )


if __name__ == "__main__":
    if found := {"node": node, "chromium": install_chromium, "dovecot": dovecot}[sys.argv[1]]():
        print(found)
