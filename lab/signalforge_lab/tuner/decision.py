"""The user's last word on a run: accept it into their files, or discard it."""

from pathlib import Path

from signalforge_lab.tuner.diff import changed_paths
from signalforge_lab.tuner.record import Run
from signalforge_lab.tuner.spec_file import spec_path
from signalforge_lab.tuner.store import Store, write_atomically
from signalforge_lab.tuner.workspace import remove
from signalforge_shared.errors import BadInputError, SignalForgeError


def find_run(store: Store, name: str | None, here: Path) -> Run:
    """The run with this id, the latest run of this spec, or else the latest run of this folder."""
    runs = store.runs()
    if name is None:
        found = [run for run in runs if run.spec_path.parent == here] or [
            run for run in runs if here.is_relative_to(run.root)
        ]
    else:
        path = spec_path(here / name)
        found = [run for run in runs if name == run.id or path == run.spec_path]
    if not found:
        raise BadInputError(
            f"There is no run of {name or 'a spec in this project'}. Name a spec, or one of the "
            "runs that `signalforge tune list` shows."
        )
    return found[0]


def accept(store: Store, run: Run) -> list[Path]:
    """Write the winner over the user's artifacts, and return the files that changed."""
    folder = store.folder(run.id)
    with store.claim(run.spec_path):
        run = folder.load()
        if not run.kept:
            raise BadInputError(f"Run {run.id} kept nothing, so there is nothing to accept.")
        original, best = folder.files(0), folder.files(run.best_trial)
        present = {
            path: (run.root / path).read_bytes()
            for path in original.keys() | best.keys()
            if (run.root / path).is_file()
        }
        # A file that already holds the winner is no conflict: an accept may have been cut short.
        to_write = changed_paths(present, best)
        if conflicts := sorted(set(changed_paths(present, original)).intersection(to_write)):
            raise BadInputError(
                f"Nothing was applied: {', '.join(conflicts)} changed after run {run.id} began. "
                f"Tune again, or merge {folder.diff} yourself."
            )
        for path in to_write:
            _apply(run.root / path, best.get(path))
        run.accepted = True
        folder.save(run)
    return [run.root / path for path in to_write]


def discard(store: Store, run: Run) -> bool:
    """Delete all that the run made. False if its branch had to stay, being in the user's hands."""
    with store.claim(run.spec_path):
        withdrawn = run.history.withdraw()
        remove(store.folder(run.id).path)
    return withdrawn


def _apply(file: Path, content: bytes | None) -> None:
    try:
        if content is None:
            file.unlink()
        else:
            write_atomically(file.resolve(), content)
    except OSError as error:
        raise SignalForgeError(
            f"Cannot write {file}: {error.strerror}. Put that right, and accept again."
        ) from error
