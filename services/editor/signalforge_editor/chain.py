"""Works down the chain of editors until one of them has a draft."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import structlog

from signalforge_agent.failures import DeclinedError, ModelError
from signalforge_editor.local import drafting as local
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.drafts import LOCAL_JUDGE, Draft, Fault, Submission
from signalforge_shared.domain.materials import Degradation
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.rendering import phrases
from signalforge_shared.rules import Evidence

log = structlog.get_logger()

RUNS_A_MODEL = 2
RUNS_OF_THE_LOCAL_EDITOR = 3

_PLACE = re.compile(r"(lead|stories)\[(\d+)\](?:\.(headline|claims\[(\d+)\]))?")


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
        say = phrases.of(self.settings.language)
        gave_up: dict[str, str] = {}
        for model in self.settings.chain("editor") if self.evidence.stories else ():
            try:
                draft, policies = await self._from_model(model)
            except (ModelError, SignalForgeError) as error:
                log.warning("an editor gave up", judge=model.model, error=str(error))
                gave_up[model.model] = str(error).rstrip(".")
            else:
                return self._submission(model.model, draft, gave_up, policies={"editor": policies})

        own = self._rejections_of(LOCAL_JUDGE)
        if len(own) >= RUNS_OF_THE_LOCAL_EDITOR:
            first = own[-1].faults[0]
            gave_up[LOCAL_JUDGE] = f"its drafts broke the rules ({first.field}: {first.message})"
        elif self.settings.ends_locally("editor") or not self.evidence.stories:
            barred = {part for each in own for part in _rejected_parts(each)}
            draft, stories = local.write(self.evidence, barred)
            count = stories + len(barred - set(self.evidence.stories))
            notes = [Degradation(code="left_out", message=say("left_out", count=count))] * bool(
                count
            )
            return self._submission(LOCAL_JUDGE, draft, gave_up, notes)
        raise NoEditorError("; ".join(f"{judge}: {cause}" for judge, cause in gave_up.items()))

    async def _from_model(self, model: ModelSettings) -> tuple[Draft, str]:
        from signalforge_editor.model import drafting  # the SDK is 40 MB that few need

        own = self._rejections_of(model.model)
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

    def _rejections_of(self, judge: str) -> list[Rejected]:
        return [each for each in self.rejected if each.judge == judge]

    def _submission(
        self,
        judge: str,
        draft: Draft,
        gave_up: dict[str, str],
        notes: Sequence[Degradation] = (),
        policies: dict[str, str] | None = None,
    ) -> Submission:
        say = phrases.of(self.settings.language)
        fallbacks = (
            Degradation(
                code="editor_fallback",
                message=say("editor_failed", judge=name, reason=cause, stand_in=judge),
            )
            for name, cause in gave_up.items()
        )
        return Submission(
            judge=judge,
            draft=draft,
            language=self.settings.language,
            stood_in=judge == LOCAL_JUDGE and bool(self.settings.chain("editor")),
            degraded=(*fallbacks, *notes),
            policies=policies or {},
        )


def _rejected_parts(rejected: Rejected) -> Iterator[str]:
    """The quote of each rejected claim, and the id of each rejected story."""
    for fault in rejected.faults:
        if not rejected.draft or not (place := _PLACE.match(fault.field)):
            continue
        if place[1] == "lead":
            yield rejected.draft.lead[int(place[2])].quote.raw
            continue
        story = rejected.draft.stories[int(place[2])]
        if place[3]:
            yield (story.claims[int(place[4])] if place[4] else story.headline).quote.raw
        else:
            yield story.story_id
