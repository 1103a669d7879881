"""A second reading, in a fresh context that holds only sentences and their sources.

It comes after the rules, and can only refuse. Whatever it says, nothing unchecked by code is published.
"""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files

import structlog

from signalforge_agent import fences, loop
from signalforge_agent.failures import ModelError, RefusedError, TooLargeError
from signalforge_agent.model import Model
from signalforge_agent.spending import Meter
from signalforge_agent.toolbox import Arguments, Toolbox
from signalforge_editor import parts
from signalforge_editor.model.outline import Outline
from signalforge_shared.domain.drafts import Draft, DraftClaim, Fault
from signalforge_shared.rendering import placeholders
from signalforge_shared.rules import Evidence, claims, meaning

log = structlog.get_logger()

_LONGEST_REASON = 200


class Refusal(Arguments):
    sentence: int
    reason: str
    """What the source says instead, in a few words."""


class Refusals(Arguments):
    refused: list[Refusal]


@dataclass
class Checker:
    model: Model
    meter: Meter
    evidence: Evidence
    zone: datetime.tzinfo = datetime.UTC
    """The editor's, so that both see a source on the same day."""
    failure: ModelError | None = None
    """Why some sentences could not be read. They then stand on the rules alone."""
    _verdicts: dict[DraftClaim, str | None] = field(default_factory=dict)
    """Why each sentence read so far was refused, if it was. None is paid for twice."""

    async def faults(self, draft: Draft) -> list[Fault]:
        """Of a draft that has passed the rules."""
        sentences = {
            path: _alone(part)
            for path, part in parts.of(draft).items()
            if isinstance(part, DraftClaim) and not self._is_verbatim(part)
        }
        unread = [each for each in dict.fromkeys(sentences.values()) if each not in self._verdicts]
        if unread and not self.failure:
            try:
                await self._read_in_parts(unread)
            except ModelError as error:
                log.warning("sentences were not checked for meaning", error=str(error))
                self.failure = error
        return [
            Fault(
                field=f"{path}.text",
                code="unfaithful",
                message=f"A second reader refused it: {fences.quoted(reason, _LONGEST_REASON)}",
            )
            for path, sentence in sentences.items()
            if (reason := self._verdicts.get(sentence)) is not None
        ]

    async def _read_in_parts(self, sentences: Sequence[DraftClaim]) -> None:
        try:
            await self._read(sentences)
        except TooLargeError:
            if len(sentences) == 1:
                raise
            half = len(sentences) // 2
            await self._read_in_parts(sentences[:half])
            await self._read_in_parts(sentences[half:])

    async def _read(self, sentences: Sequence[DraftClaim]) -> None:
        answers: list[Refusals] = []

        async def refuse_sentences(refusals: Refusals) -> str:
            """Name each sentence that is not fair to its sources."""
            if any(not 1 <= each.sentence <= len(sentences) for each in refusals.refused):
                raise RefusedError(f"The sentences are numbered from 1 to {len(sentences)}.")
            answers.append(refusals)
            return "Noted."

        task = loop.Task(
            system=files(__package__).joinpath("checking.md").read_text("utf-8"),
            prompt=self._prompt(sentences),
            toolbox=Toolbox("checker", [refuse_sentences]),
            is_done=lambda: bool(answers),
        )
        await loop.run(self.model, task, self.meter)
        reasons = {each.sentence: each.reason for answer in answers for each in answer.refused}
        self._verdicts |= {each: reasons.get(number) for number, each in enumerate(sentences, 1)}

    def _prompt(self, sentences: Sequence[DraftClaim]) -> str:
        outline, items = Outline(self.evidence, self.zone), self.evidence.items
        cited = dict.fromkeys(each.item_id for claim in sentences for each in claim.citations)
        sources = {item_id: outline.opening(items[item_id]) for item_id in cited}
        lines = []
        for number, claim in enumerate(sentences, 1):
            rests_on = []
            passages = claims.passages(claim, self.evidence)
            for citation, passage in zip(claim.citations, passages, strict=True):
                handle, quoted = outline.handles.of(citation.item_id), fences.quoted(passage)
                is_shown = quoted in sources[citation.item_id]
                rests_on.append(handle if is_shown else f"{handle} {quoted}")
            text = fences.quoted(self._text(claim))
            lines.append(f"{number} {text} from {' '.join(dict.fromkeys(rests_on))}")
        return f"{fences.block('sources', sources.values())}\n{fences.block('sentences', lines)}"

    def _is_verbatim(self, claim: DraftClaim) -> bool:
        return meaning.is_verbatim(self._text(claim), claims.passages(claim, self.evidence))

    def _text(self, claim: DraftClaim) -> str:
        return placeholders.fill(claim.text.raw, self.evidence.facts).text


def _alone(claim: DraftClaim) -> DraftClaim:
    """Without its place in the brief, so that a refused sentence stays refused wherever it is put."""
    return DraftClaim(kind="happened", text=claim.text, also=claim.also, **dict(claim.citations[0]))
