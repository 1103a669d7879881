"""Any command as the proposer: a script, or a coding agent that reads its task from stdin."""

from signalforge_lab.tuner.bench import Bench
from signalforge_lab.tuner.proposers import Proposal
from signalforge_lab.tuner.proposers.briefing import briefing
from signalforge_lab.tuner.record import Run
from signalforge_lab.tuner.shell import last_line
from signalforge_lab.tuner.store import RunFolder


class CommandProposer:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    def propose(self, run: Run, folder: RunFolder) -> Proposal:
        spec = run.spec.proposer
        assert spec.command
        notes = folder.path / "notes"
        notes.mkdir(exist_ok=True)
        task = briefing(run, folder)
        (notes / "briefing.md").write_text(task, "utf-8")
        outcome = self._bench.run(
            spec.command,
            timeout=spec.timeout,
            stdin=task,
            variables={
                "SIGNALFORGE_TUNE_TRIAL": str(len(run.trials) + 1),
                "SIGNALFORGE_TUNE_BRIEFING": str(notes / "briefing.md"),
                "SIGNALFORGE_TUNE_RESULTS": str(folder.results),
                # Not the measurement's cache, which is no place for a proposer to write.
                "SIGNALFORGE_TUNE_CACHE": str(notes),
            },
        )
        return Proposal(last_line(outcome.stdout))
