"""A folder in which the slow steps of training keep their results, so that a run can be resumed."""

import pickle
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from signalforge_curator.understanding.encoder import Vector

Made = TypeVar("Made")


class Workshop:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._vectors: dict[str, dict[str, Vector]] = {}

    def once(self, step: str, make: Callable[[], Made]) -> Made:
        """Delete the step's file to have it made again."""
        if not (file := self.folder / f"{step}.pickle").exists():
            print(f"Making {step}", file=sys.stderr, flush=True)
            _write(make(), file)
        made: Made = pickle.loads(file.read_bytes())
        return made

    def run(
        self, name: str, model: Callable[[Sequence[str]], list[Vector]], texts: Sequence[str]
    ) -> list[Vector]:
        """A model's result for each text, computed only for those that it has not seen."""
        step = name.replace("/", "--")
        if step not in self._vectors:
            self._vectors[step] = self.once(step, dict)
        known = self._vectors[step]
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known |= zip(new, model(new), strict=True)
            _write(known, self.folder / f"{step}.pickle")
        return [known[text] for text in texts]


def _write(made: object, file: Path) -> None:
    unfinished = file.with_suffix(".part")
    unfinished.write_bytes(pickle.dumps(made))
    unfinished.replace(file)
