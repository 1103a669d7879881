"""Works down the chain of editors until one of them has a draft."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from signalforge_agent import pricing
from signalforge_agent.chain import Link, Outcome, work_down
from signalforge_agent.failures import DeclinedError
from signalforge_editor import parts
from signalforge_editor.local import drafting as local
from signalforge_editor.model import drafting
from signalforge_editor.model.drafting import Written
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.drafts import LOCAL_JUDGE, Draft, DraftClaim, Fault, Submission
from signalforge_shared.domain.materials import Degradation
from signalforge_shared.rendering import phrases
from signalforge_shared.rules import Evidence

RUNS_A_MODEL = 2
RUNS_OF_THE_LOCAL_EDITOR = 3


@dataclass(frozen=True)
class Rejected:
    """A draft of this edition that the validator sent back."""

    judge: str
    draft: Draft | None
    faults: list[Fault]


class NoEditorError(Exception):
    pass


@dataclass(frozen=True)
class Chain:
    database: Database
    settings: Settings
    config_file: Path
    evidence: Evidence
    rejected: Sequence[Rejected]

    async def submission(self) -> Submission:
        models = self.settings.chain("editor") if self.evidence.stories else []
        links = [Link(model.name, partial(self._from_model, model)) for model in models]
        if self.settings.ends_locally("editor") or not models:
            links.append(Link(LOCAL_JUDGE, self._from_local_editor))
        outcome = await work_down("editor", links)
        if not outcome.judge or not (written := outcome.work):
            raise NoEditorError(outcome.causes)
        return Submission(
            judge=outcome.judge,
            draft=written.draft,
            language=self.settings.language,
            stood_in=outcome.judge == LOCAL_JUDGE and bool(self.settings.chain("editor")),
            degraded=tuple(self._shortfalls(outcome, written)),
            policies={"editor": written.policies} if written.policies else {},
        )

    async def _from_model(self, model: ModelSettings) -> Written:
        own = self._rejections_of(model.name)
        failure = DeclinedError("its drafts broke the rules")
        for _ in range(RUNS_A_MODEL - len(own)):
            try:
                return await drafting.write(
                    model,
                    self.evidence,
                    own[-1].faults if own else (),
                    database=self.database,
                    settings=self.settings,
                    config_file=self.config_file,
                )
            except DeclinedError as error:
                failure = error
        raise failure

    async def _from_local_editor(self) -> Written:
        own = self._rejections_of(LOCAL_JUDGE)
        if len(own) >= RUNS_OF_THE_LOCAL_EDITOR:
            first = own[-1].faults[0]
            raise DeclinedError(f"its drafts broke the rules ({first.field}: {first.message})")
        barred = {part for each in own for part in _rejected_parts(each)}
        draft, stories = local.write(self.evidence, barred)
        return Written(draft, left_out=stories + len(barred - set(self.evidence.stories)))

    def _rejections_of(self, judge: str) -> list[Rejected]:
        return [each for each in self.rejected if each.judge == judge]

    def _shortfalls(self, outcome: Outcome[Written], written: Written) -> Iterator[Degradation]:
        say = phrases.of(self.settings.language)
        for name, cause in outcome.gave_up.items():
            message = say("editor_failed", judge=name, reason=cause, stand_in=outcome.judge)
            yield Degradation(code="editor_fallback", message=message)
        if written.left_out:
            yield Degradation(code="left_out", message=say("left_out", count=written.left_out))
        if written.unchecked:
            yield Degradation(code="unchecked", message=say("unchecked", reason=written.unchecked))
        if unpriced := pricing.beyond_budget(self.settings):
            yield Degradation(code="unpriced", message=say("unpriced", names=say.listed(unpriced)))


def _rejected_parts(rejected: Rejected) -> Iterator[str]:
    """The quote of each rejected claim, and the id of each rejected story."""
    if not rejected.draft:
        return
    own, stories = parts.of(rejected.draft), parts.stories_of(rejected.draft)
    for fault in rejected.faults:
        path = parts.path_of(fault.field) or ""
        if isinstance(claim := own.get(path), DraftClaim):
            yield claim.quote.raw
        elif story := stories.get(path.partition(".")[0]):
            yield story.story_id
