"""Calls git, whatever hooks, identity and environment the user has."""

import os
import subprocess
from pathlib import Path

from signalforge_shared.errors import SignalForgeError

# Set inside a git hook or alias, these would aim every git command at the user's repository.
LOCATING_VARIABLES = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_DIR",
        "GIT_INDEX_FILE",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_WORK_TREE",
    }
)
IDENTITY = {"user.name": "signalforge tune", "user.email": "tune@signalforge.invalid"}


class GitError(SignalForgeError):
    """A git command failed."""


def git(folder: Path, *arguments: str, stdin: bytes = b"", index: Path | None = None) -> str:
    env = {name: value for name, value in os.environ.items() if name not in LOCATING_VARIABLES}
    if index:
        env["GIT_INDEX_FILE"] = str(index)
    settings = IDENTITY | {"core.hooksPath": os.devnull, "core.splitIndex": "false"}
    options = [part for name, value in settings.items() for part in ("-c", f"{name}={value}")]
    done = subprocess.run(
        ["git", "-C", folder, *options, *arguments], input=stdin, env=env, capture_output=True
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise GitError(f"`git {arguments[0]}` failed in {folder}: {said}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def ask_git(folder: Path, *arguments: str, stdin: bytes = b"") -> str | None:
    """For the questions that git answers "no" to by failing."""
    try:
        return git(folder, *arguments, stdin=stdin)
    except GitError:
        return None
