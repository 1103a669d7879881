"""A copy of the project as it stands, with its uncommitted, untracked and ignored files."""

import hashlib
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from signalforge_lab.tuner.project import Files, Project, matches
from signalforge_lab.tuner.secrecy import secret_in
from signalforge_shared.errors import BadInputError

MAX_BYTES = 2 * 1024**3


@dataclass(frozen=True)
class Entry:
    kind: Literal["file", "folder", "link", "other"]
    content: str = ""
    """A file's digest, or a link's target."""
    executable: bool = False


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    entries: dict[str, Entry]
    """Everything but the artifacts. A folder comes before what it holds."""
    artifacts: Files
    digest: str
    """Of the entries but the spec, so that raising a limit is no change to the project."""


def take_snapshot(project: Project, folder: Path, leave_out: set[Path]) -> Snapshot:
    """Copy the project into `folder`, but for the tuner's own state, which may lie inside it."""
    entries, artifacts = {}, {}
    try:
        found = dict(_walk(project, "", leave_out, (project.root,)))
        _check_size(project, [path for path, entry in found.items() if entry.kind == "file"])
        folder.mkdir()
        for path, entry in found.items():
            if entry.kind == "folder":
                (folder / path).mkdir()
            elif entry.kind == "file":
                shutil.copy2(project.root / path, folder / path)
            if entry.kind == "file" and project.is_artifact(path):
                artifacts[path] = (folder / path).read_bytes()
            else:
                entries[path] = file_entry(folder / path) if entry.kind == "file" else entry
    except OSError as error:
        raise BadInputError(
            f"There is no way to undo a change, because the project cannot be copied: {error}. "
            "If the commands do not need that file, name it in `exclude`."
        ) from error
    judged = {path: e for path, e in entries.items() if project.root / path != project.spec_path}
    digest = hashlib.sha256(ascii(judged).encode()).hexdigest()
    snapshot = Snapshot(folder, entries, artifacts, digest)
    _check_names(project, snapshot)
    return snapshot


def file_entry(file: Path) -> Entry:
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return Entry("file", digest, executable=bool(file.stat().st_mode & 0o100))


def _walk(
    project: Project, prefix: str, leave_out: set[Path], above: tuple[Path, ...]
) -> Iterator[tuple[str, Entry]]:
    for source in sorted((project.root / prefix).iterdir()):
        path = prefix + source.name
        if source in leave_out or project.is_by_product(path):
            continue
        if target := _link_target(project, path, above):
            yield path, Entry("link", target)
        elif source.is_dir():
            yield path, Entry("folder")
            yield from _walk(project, f"{path}/", leave_out, (*above, source.resolve()))
        elif source.is_file():
            yield path, Entry("file")


def _link_target(project: Project, path: str, above: tuple[Path, ...]) -> str | None:
    """Where the copy's link should lead, or None if the copy holds the thing itself.

    A write through a link that leaves the copy would change the user's files, so what such a link
    leads to is copied, unless that is a program, a device or a loop.
    """
    source = project.root / path
    if project.is_linked(path):
        return str(source)
    if not source.is_symlink():
        return None
    target = Path(os.path.realpath(source))
    if target.is_relative_to(project.root):
        return os.path.relpath(target, source.parent)
    if target.is_dir():
        return str(target) if any(folder.is_relative_to(target) for folder in above) else None
    is_data = target.is_file() and (project.is_artifact(path) or not os.access(target, os.X_OK))
    return None if is_data else str(target)


def _check_size(project: Project, paths: list[str]) -> None:
    sizes: Counter[str] = Counter()
    for path in paths:
        sizes[path.partition("/")[0]] += (project.root / path).stat().st_size
    if sizes.total() > MAX_BYTES:
        largest = ", ".join(
            f"{project.name_of(path)} ({size / 1e6:,.0f} MB)" for path, size in sizes.most_common(3)
        )
        raise BadInputError(
            f"{project.root} is too large to copy. Most of it is {largest}. Name what the commands "
            'only read in `link` and what they do not need in `exclude`, or set root = "." to '
            "copy the spec's folder alone."
        )


def _check_names(project: Project, snapshot: Snapshot) -> None:
    def absent(names: list[str], paths: list[str]) -> str:
        patterns = {name: project.pattern_of(name) for name in names}
        return ", ".join(n for n in names if not any(matches(p, patterns[n]) for p in paths))

    place = project.spec_path.parent
    if names := absent(project.spec.artifacts, list(snapshot.artifacts)):
        raise BadInputError(
            f"There is nothing to change: no file in {place} matches {names}. Create it, or "
            "correct `artifacts`. The spec, and what it links or excludes, cannot be artifacts."
        )
    if names := absent(project.spec.holdout_files, list(snapshot.entries)):
        raise BadInputError(f"No file in {place} matches {names}. Correct `holdout_files`.")
    for path, content in snapshot.artifacts.items():
        if secret := secret_in(project.name_of(path), content):
            raise BadInputError(
                f"{secret}, and artifacts are committed. Keep the secret in the environment or in "
                "a file that is not an artifact."
            )
