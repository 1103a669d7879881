"""Makes a project that is installed in editable mode be imported from the tuner's copy.

The tuner puts this folder on PYTHONPATH, so every Python that a command starts runs this file just
after its .pth files. That Python may be old, and has only the standard library.
"""

# It starts with every Python that is timed, so it does without pathlib.
# ruff: noqa: PTH110, PTH112, PTH118, PTH120

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

ORIGINAL = os.environ.get("SIGNALFORGE_TUNE_ORIGINAL", "")
COPY = os.environ.get("SIGNALFORGE_TUNE_COPY", "")


def in_copy(path: str) -> str:
    """The copy's counterpart of one of the user's paths. Any other path stays as it is."""
    real = os.path.realpath(path) + os.sep
    if not real.startswith(ORIGINAL + os.sep) or real.startswith(COPY + os.sep):
        return path
    twin = os.path.normpath(os.path.join(COPY, os.path.relpath(real, ORIGINAL)))
    # A virtual environment is only linked, and an excluded folder is not in the copy at all.
    is_linked = os.path.realpath(twin) + os.sep == real
    is_there = os.path.isdir(twin if os.path.isdir(real) else os.path.dirname(twin))
    return twin if is_there and not is_linked else path


class FinderInCopy:
    """Stands before an import hook, such as setuptools', that maps names to the user's files."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = self._finder.find_spec(name, path, target)
        if not (spec and spec.has_location) or in_copy(spec.origin) == spec.origin:
            return None
        if not os.path.exists(in_copy(spec.origin)):
            raise ModuleNotFoundError(f"No module named {name!r} in the tuner's copy", name=name)
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, in_copy(spec.origin))


def redirect() -> None:
    here = os.path.dirname(__file__)
    sys.path[:] = [in_copy(entry) for entry in sys.path if entry != here]
    for finder in list(sys.meta_path):
        is_pythons_own = getattr(finder, "__module__", "").startswith("_frozen_importlib")
        if not is_pythons_own and hasattr(finder, "find_spec"):
            sys.meta_path.insert(sys.meta_path.index(finder), FinderInCopy(finder))


def run_the_hidden_sitecustomize() -> None:
    """The user's Python may have one of its own, which this file stands in front of."""
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


if ORIGINAL and COPY:
    redirect()
    run_the_hidden_sitecustomize()
