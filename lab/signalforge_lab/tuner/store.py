"""Where runs are kept: a folder each, under `tune/` in the home."""

import fcntl
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from signalforge_lab.tuner.project import Files
from signalforge_lab.tuner.record import Run
from signalforge_lab.tuner.workspace import remove
from signalforge_shared.errors import BadInputError, SignalForgeError


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def report(self) -> Path:
        return self.path / "report.md"

    @property
    def results(self) -> Path:
        return self.path / "results.tsv"

    @property
    def diff(self) -> Path:
        return self.path / "best.diff"

    def trial(self, number: int) -> Path:
        return self.path / "trials" / f"{number:03}"

    def load(self) -> Run:
        return Run.model_validate_json((self.path / "run.json").read_bytes())

    def save(self, run: Run) -> None:
        text = run.model_dump_json(indent=1, exclude_defaults=True)
        write_atomically(self.path / "run.json", text.encode())

    def note(self, number: int, name: str, text: str) -> None:
        write_atomically(self.trial(number) / name, text.encode())

    def save_files(self, number: int, files: Files) -> None:
        """A trial changes few of the artifacts, so the others are links to the originals."""
        original = self.files(0) if number else {}
        for path, content in files.items():
            file = self.trial(number) / "files" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if original.get(path) == content:
                with suppress(OSError):  # Some file systems have no links.
                    file.hardlink_to(self.trial(0) / "files" / path)
                    continue
            write_atomically(file, content)

    def files(self, number: int) -> Files:
        """The artifacts as they were at the start (0), or in a trial that broke no rule."""
        folder = self.trial(number) / "files"
        return {
            file.relative_to(folder).as_posix(): file.read_bytes()
            for file in sorted(folder.rglob("*"))
            if file.is_file()
        }


@dataclass(frozen=True)
class Store:
    home: Path

    @property
    def path(self) -> Path:
        return self.home / "tune"

    def folder(self, run_id: str) -> RunFolder:
        return RunFolder(self.path / "runs" / run_id)

    def new_folder(self, now: datetime) -> RunFolder:
        folder = self.folder(f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")
        folder.path.mkdir(parents=True)
        return folder

    def runs(self) -> list[Run]:
        """Newest first."""
        runs = []
        for state in self.path.glob("runs/*/run.json"):
            try:
                runs.append(RunFolder(state.parent).load())
            except FileNotFoundError:
                continue  # Another process has just discarded it.
            except ValidationError as error:
                raise SignalForgeError(f"{state} is damaged. Delete its folder.") from error
        return sorted(runs, key=lambda run: run.started, reverse=True)

    @contextmanager
    def claim(self, spec_path: Path) -> Iterator[Path]:
        """Hold a spec against other processes, and lend a private folder for its copies."""
        copies = self.path / "copies" / hashlib.sha256(bytes(spec_path)).hexdigest()[:12]
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            copies.parent.mkdir(exist_ok=True)
            lock = copies.with_suffix(".lock").open("w")
        except OSError as error:
            raise BadInputError(
                f"There is no way to undo a change: cannot keep a copy in {self.path} "
                f"({error.strerror}). Set SIGNALFORGE_HOME to a folder that you can write to."
            ) from error
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise SignalForgeError(
                    f"Another process is tuning {spec_path}. Wait for it, or stop it."
                ) from None
            # A killed run's commands may still be dying in its copy, so this one has a new name.
            shutil.rmtree(copies, ignore_errors=True)
            scratch = copies / secrets.token_hex(2)
            scratch.mkdir(parents=True)
            try:
                yield scratch
            finally:
                remove(copies)


def write_atomically(file: Path, content: bytes) -> None:
    """A reader, or a crash, meets the old content or the new and nothing in between."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as stream:
            if file.exists():
                shutil.copymode(file, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
