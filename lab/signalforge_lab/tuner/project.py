"""The user's project as a spec divides it: artifacts, by-products, links, and all the rest."""

import glob
import os
import shutil
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from signalforge_lab.tuner.git import ask_git
from signalforge_lab.tuner.spec import Spec
from signalforge_shared.errors import BadInputError

# One version of the artifacts: their contents, by their path from the project's root.
Files = dict[str, bytes]

_BY_PRODUCTS = (
    ".git",
    "__pycache__",
    ".*_cache",
    ".hypothesis",
    ".coverage",
    ".coverage.*",
    ".DS_Store",
)


@dataclass(frozen=True)
class Project:
    """Every `path` here is relative to `root`, the folder that is copied."""

    spec: Spec
    spec_path: Path
    root: Path

    @property
    def folder(self) -> Path:
        return self.spec_path.parent.relative_to(self.root)

    def path_of(self, name: str) -> str:
        """The path of a file that the spec names, with any links inside the project followed."""
        plain = Path(os.path.normpath(self.spec_path.parent / name))
        for candidate in (Path(os.path.realpath(plain)), plain):
            if candidate.is_relative_to(self.root):
                return candidate.relative_to(self.root).as_posix()
        raise BadInputError(
            f"{name} is outside {self.root}, the folder that is copied, so there would be no way "
            'to undo a change to it. Move it inside, or copy more with a line such as root = "..".'
        )

    def name_of(self, path: str) -> str:
        """The opposite of `path_of`: how a command in the spec's folder would name the file."""
        return os.path.relpath(self.root / path, self.spec_path.parent)

    def is_artifact(self, path: str) -> bool:
        return (
            any(matches(path, pattern) for pattern in self._artifacts)
            and self.root / path != self.spec_path
            and not self.is_by_product(path)
            and not self.is_holdout(path)
        )

    def is_by_product(self, path: str) -> bool:
        names = path.split("/")
        return any(
            fnmatchcase(name, pattern) for pattern in self._excluded_names for name in names
        ) or any(matches(path, pattern) for pattern in self._excluded_paths)

    def is_holdout(self, path: str) -> bool:
        return any(matches(path, pattern) for pattern in self._holdout_files)

    def is_linked(self, path: str) -> bool:
        """Installed dependencies are large, and often do not work from another place."""
        return (
            path.rpartition("/")[2] == "node_modules"
            or os.path.lexists(self.root / path / "pyvenv.cfg")
            or os.path.lexists(self.root / path / "conda-meta")
            or any(matches(path, pattern) for pattern in self._links)
        )

    def pattern_of(self, name: str) -> str:
        path = self.path_of(name)
        # A real file such as `pages/[id].tsx` is a name, not a pattern.
        return glob.escape(path) if os.path.lexists(self.root / path) else path

    @cached_property
    def _artifacts(self) -> list[str]:
        return [self.pattern_of(name) for name in self.spec.artifacts]

    @cached_property
    def _holdout_files(self) -> list[str]:
        return [self.pattern_of(name) for name in self.spec.holdout_files]

    @cached_property
    def _links(self) -> list[str]:
        return [self.pattern_of(name) for name in self.spec.link]

    @cached_property
    def _excluded_names(self) -> list[str]:
        names = [name.rstrip("/") for name in self.spec.exclude]
        return [*_BY_PRODUCTS, *(name for name in names if "/" not in name)]

    @cached_property
    def _excluded_paths(self) -> list[str]:
        return [self.pattern_of(name) for name in self.spec.exclude if "/" in name.rstrip("/")]


def open_project(spec: Spec, spec_path: Path) -> Project:
    """In a repository the root is the repository's, so that `../src` is there in the copy too."""
    if not shutil.which("git"):
        raise BadInputError(
            "There is no way to undo a change: git keeps the history of a run, and it is not on "
            "the PATH. Install git. The project itself need not be a repository."
        )
    folder = spec_path.parent
    root = (
        folder / (spec.root or ask_git(folder, "rev-parse", "--show-toplevel") or ".")
    ).resolve()
    if not folder.is_relative_to(root):
        raise BadInputError(f"root must be the spec's folder or one above it, and {root} is not.")
    return Project(spec, spec_path, root)


def matches(path: str, pattern: str) -> bool:
    """Whether a glob names the path, or a folder that it lies in."""
    return pattern == "." or _matches(path.split("/"), pattern.split("/"))


def _matches(names: list[str], patterns: list[str]) -> bool:
    if not patterns:
        return True
    if patterns[0] == "**":
        return any(_matches(names[skip:], patterns[1:]) for skip in range(len(names) + 1))
    return bool(names) and fnmatchcase(names[0], patterns[0]) and _matches(names[1:], patterns[1:])
