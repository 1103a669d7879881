"""The user's last word on a run: accept it into their files, or discard it."""

from pathlib import Path

from signalforge_lab.tuner.diff import changed_paths
from signalforge_lab.tuner.record import Run
from signalforge_lab.tuner.spec_file import spec_path
from signalforge_lab.tuner.store import RunFolder, Store, write_atomically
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


def accept(store: Store, run: Run, number: int | None = None) -> list[Path]:
    """Write the winner, or that trial, over the user's artifacts. Returns the files that changed."""
    folder = store.folder(run.id)
    with store.claim(run.spec_path):
        run = folder.load()
        number = _winner(run) if number is None else _acceptable(run, folder, number)
        original, chosen = folder.files(0), folder.files(number)
        earlier = folder.files(run.accepted_trial) if run.accepted_trial else original
        present = {
            path: (run.root / path).read_bytes()
            for path in original.keys() | chosen.keys() | earlier.keys()
            if (run.root / path).is_file()
        }
        # A file that already holds the winner is no conflict: an accept may have been cut short.
        to_write = changed_paths(present, chosen)
        edited = set(changed_paths(present, original)) & set(changed_paths(present, earlier))
        if conflicts := sorted(edited.intersection(to_write)):
            source = folder.diff if number == run.best_trial else folder.trial(number) / "files"
            raise BadInputError(
                f"Nothing was applied: {', '.join(conflicts)} changed after run {run.id} began. "
                f"Tune again, or merge {source} yourself."
            )
        for path in to_write:
            _apply(run.root / path, chosen.get(path))
        run.accepted, run.accepted_trial = True, number
        folder.save(run)
    return [run.root / path for path in to_write]


def _winner(run: Run) -> int:
    if not run.kept:
        raise BadInputError(
            f"Run {run.id} kept nothing, so there is nothing to accept. To take one of its trials "
            "all the same, name it with --trial."
        )
    if run.holdout and run.regressed:
        raise BadInputError(
            f"Nothing was applied: run {run.id} is a regression. {run.holdout.message} To take it "
            f"all the same, add --trial {run.best_trial}."
        )
    return run.best_trial


def _acceptable(run: Run, folder: RunFolder, number: int) -> int:
    if not 1 <= number <= len(run.trials):
        raise BadInputError(f"Run {run.id} has no trial {number}: it made {len(run.trials)}.")
    if not (trial := run.trial(number)).valid:
        raise BadInputError(f"Trial {number} cannot be accepted: {trial.reason.rstrip('.')}.")
    if not folder.files(number):
        raise BadInputError(
            f"The files of trial {number} were not saved. Its change is in "
            f"{folder.trial(number) / 'change.diff'}."
        )
    return number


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
