"""Proposers edit the artifacts in the workspace. None has a say in what is kept."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from signalforge_lab.tuner.bench import Bench
from signalforge_lab.tuner.record import Run
from signalforge_lab.tuner.spec import Setting
from signalforge_lab.tuner.store import RunFolder


@dataclass(frozen=True)
class Proposal:
    description: str
    settings: dict[str, Setting] = field(default_factory=dict)


class Proposer(Protocol):
    def propose(self, run: Run, folder: RunFolder) -> Proposal | None:
        """Edit the artifacts in the workspace, or return None if there is nothing left to try."""


def make_proposer(bench: Bench, say: Callable[[str], None]) -> Proposer:
    # Each is imported only when it is chosen: Optuna and the model's SDK are slow to load.
    if bench.spec.proposer.ranges:
        from signalforge_lab.tuner.proposers.ranges import RangesProposer

        return RangesProposer(bench)
    if bench.spec.proposer.model:
        from signalforge_lab.tuner.proposers.model import ModelProposer

        return ModelProposer(bench, say)
    from signalforge_lab.tuner.proposers.command import CommandProposer

    return CommandProposer(bench)
