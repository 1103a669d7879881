"""The copy that commands run in: what they changed there, and how to put it back."""

import contextlib
import os
import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from signalforge_lab.tuner.measurement import BreachError
from signalforge_lab.tuner.project import Files, Project
from signalforge_lab.tuner.snapshot import Entry, Snapshot, file_entry
from signalforge_shared.errors import SignalForgeError

# A file written twice within one tick of the file system's clock keeps its timestamps.
_SETTLED_NS = 2_000_000_000


class Workspace:
    def __init__(self, project: Project, snapshot: Snapshot, root: Path) -> None:
        self.project = project
        self.snapshot = snapshot
        self.root = root
        self.folder = root / project.folder
        self._everyday = {
            path: entry for path, entry in snapshot.entries.items() if not project.is_holdout(path)
        }
        self._expected = self._everyday
        self._known: dict[str, tuple[tuple[int, ...], Entry]] = {}

    def reset(self, artifacts: Files, *, holdout: bool = False) -> None:
        """Make the copy the snapshot again, with these artifacts.

        Caches go too: Python trusts a `.pyc` whose source has the same size and second, so a
        cache can make one trial run the code of another.
        """
        self._expected = self.snapshot.entries if holdout else self._everyday
        self.root.mkdir(parents=True, exist_ok=True)
        found = dict(self._scan())
        for path, entry in found.items():
            if entry != self._expected.get(path):
                remove(self.root / path)
        for path, entry in self._expected.items():
            if found.get(path) != entry:
                self._restore(path, entry)
        self.place(artifacts)

    def place(self, artifacts: Files) -> None:
        for path, content in artifacts.items():
            file = self.root / path
            remove(file)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            if path in self.snapshot.artifacts:
                shutil.copymode(self.snapshot.folder / path, file)

    def altered(self) -> set[str]:
        """The snapshot's files that have been changed or removed since the reset."""
        return self._altered(dict(self._scan()))

    def proposal(self) -> Files:
        """The artifacts as a proposer left them, provided that it touched nothing else."""
        self._mend_links()
        found = dict(self._scan())
        added = {
            path: entry
            for path, entry in found.items()
            if path not in self._expected
            and entry.kind != "folder"
            and not self.project.is_by_product(path)
        }
        artifacts = [
            path
            for path, entry in added.items()
            if entry.kind == "file" and self.project.is_artifact(path)
        ]
        if touched := self._altered(found) | (added.keys() - artifacts):
            raise BreachError(f"touched more than the artifacts: {self.list_names(touched)}")
        return {path: (self.root / path).read_bytes() for path in artifacts}

    def list_names(self, paths: set[str]) -> str:
        names = sorted(self.project.name_of(path) for path in paths)
        return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")

    def _altered(self, found: dict[str, Entry]) -> set[str]:
        return {path for path, entry in self._expected.items() if found.get(path) != entry}

    def _mend_links(self) -> None:
        """`sed -i` and most editors replace a link to an artifact, meaning to edit the artifact."""
        for path, entry in self._expected.items():
            if entry.kind != "link":
                continue
            link = self.root / path
            target = os.path.normpath(Path(path).parent / entry.content)
            if target in self.snapshot.artifacts and link.is_file() and not link.is_symlink():
                with contextlib.suppress(OSError):
                    link.replace(self.root / target)
                    link.symlink_to(entry.content)

    def _restore(self, path: str, entry: Entry) -> None:
        file = self.root / path
        if entry.kind == "folder":
            file.mkdir()
        elif entry.kind == "link":
            file.symlink_to(entry.content)
        else:
            shutil.copy2(self.snapshot.folder / path, file)
            if file_entry(file) != entry:
                raise SignalForgeError(
                    f"A command reached outside its copy and changed the tuner's original of "
                    f"{path}, so no more numbers can be trusted. Run again for a new copy."
                )

    def _scan(self, prefix: str = "") -> Iterator[tuple[str, Entry]]:
        with os.scandir(self.root / prefix) as listing:
            children = list(listing)
        for child in children:
            path = prefix + child.name
            if path == ".git":
                continue
            if child.is_symlink():
                yield path, Entry("link", str(Path(child.path).readlink()))
            elif child.is_dir() and os.access(child, os.R_OK | os.W_OK | os.X_OK):
                yield path, Entry("folder")
                if not self.project.is_by_product(path):
                    yield from self._scan(f"{path}/")
            elif child.is_file() and os.access(child, os.R_OK):
                yield path, self._file(path, child.stat())
            else:
                yield path, Entry("other")

    def _file(self, path: str, status: os.stat_result) -> Entry:
        """Reads a file only if it has been written since it was last read."""
        if path not in self._expected:
            return Entry("file")
        stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if (known := self._known.get(path)) and known[0] == stamp:
            return known[1]
        entry = file_entry(self.root / path)
        if time.time_ns() - status.st_ctime_ns > _SETTLED_NS:
            self._known[path] = stamp, entry
        return entry


def remove(path: Path) -> None:
    """Delete whatever is there, without following links, and even if it was made read-only."""
    try:
        is_folder = stat.S_ISDIR(path.lstat().st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return
    if not is_folder:
        path.unlink()
        return
    path.chmod(0o700)
    for child in path.iterdir():
        remove(child)
    path.rmdir()
