"""Says why SignalForge cannot be installed with this Python, before the resolver fails to.

It runs before anything is installed, and so must work on an old Python too.
"""

from __future__ import annotations

import platform
import sys

_OTHER_PYTHON = "run make PYTHON=/path/to/python3.13"


def obstacle(system: str, python: tuple[int, int], machine: str, macos: str) -> str | None:
    if system == "Windows":
        return "SignalForge does not run on Windows itself: use WSL."
    if not (3, 11) <= python <= (3, 14):
        return f"SignalForge needs Python 3.11 to 3.14: {_OTHER_PYTHON}"
    is_older_mac = system == "Darwin" and (machine != "arm64" or int(macos.split(".")[0]) < 14)
    if is_older_mac and python == (3, 14):
        return f"On this Mac, onnxruntime needs Python 3.13 or earlier: {_OTHER_PYTHON}"
    return None


if __name__ == "__main__":
    version = sys.version_info[:2]
    sys.exit(obstacle(platform.system(), version, platform.machine(), platform.mac_ver()[0]))
