"""The pool: versions that win some cases, but too few to prove themselves one by one.

The proposer builds on its leader, and a new version is merged with those that win what it does
not. Small gains so add up until they pass the keep rule, or until the holdout decides.
"""

import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from signalforge_lab.tuner.git import ask_git
from signalforge_lab.tuner.measurement import Cases, Standing
from signalforge_lab.tuner.project import Files

MOST_CANDIDATES = 4


class Candidate(BaseModel, frozen=True):
    trial: int
    gain: float
    case_gains: Cases
    """This and `gain` are against the incumbent, from which every candidate descends."""
    standing: Standing

    def wins_against(self, other: Self) -> list[str]:
        return [name for name, gain in self.case_gains.items() if gain > other.case_gains[name]]

    def complements(self, other: Self) -> bool:
        return bool(self.wins_against(other) and other.wins_against(self))


class Pool(BaseModel, frozen=True):
    candidates: list[Candidate] = []
    """Best first."""

    @property
    def leader(self) -> Candidate | None:
        """The best candidate, if on the whole it is better than the incumbent."""
        return self.candidates[0] if self.candidates and self.candidates[0].gain > 0 else None

    def admits(self, new: Candidate) -> bool:
        return all(new.wins_against(each) for each in self.candidates)

    def plus(self, new: Candidate) -> Self:
        """Without those that the new one matches on every case. Among equals, the oldest leads."""
        ranked = [each for each in self.candidates if each.wins_against(new)] + [new]
        ranked.sort(key=lambda each: -each.gain)
        return type(self)(candidates=ranked[:MOST_CANDIDATES])

    def without(self, trials: Collection[int]) -> Self:
        return type(self)(candidates=[c for c in self.candidates if c.trial not in trials])


def merge(base: Files, ours: Files, theirs: Files) -> Files | None:
    """Both sets of changes to `base`, or None if they cannot be combined."""
    merged = {}
    for path in sorted(base.keys() | ours.keys() | theirs.keys()):
        was, one, other = base.get(path), ours.get(path), theirs.get(path)
        if other in (was, one):
            content = one
        elif one == was:
            content = other
        elif one is None or other is None or not (content := _merge_text(was or b"", one, other)):
            return None
        if content is not None:
            merged[path] = content
    return merged


def _merge_text(base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """Two rules added at one place are both wanted. A senseless union loses when it is measured."""
    with tempfile.TemporaryDirectory() as scratch:
        texts = {"theirs": theirs, "base": base, "ours": ours}
        for name, text in texts.items():
            Path(scratch, name).write_bytes(text)
        if ask_git(Path(scratch), "merge-file", "--union", *texts) is None:
            return None
        return Path(scratch, "theirs").read_bytes()
