"""The folder for downloads, which all homes share."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    chosen = os.environ.get("SIGNALFORGE_CACHE")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_cache_path("signalforge")
