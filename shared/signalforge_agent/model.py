"""One model: a call that fits its context, the call's brief retries, and the cost of each try."""

import asyncio
import os
from dataclasses import replace
from types import TracebackType
from typing import Self

from signalforge_agent import providers
from signalforge_agent.failures import TooLargeError, UnavailableError
from signalforge_agent.providers import Progress, troubles
from signalforge_agent.providers.troubles import Rejected, TimedOut, Trouble
from signalforge_agent.spending import Meter
from signalforge_agent.turns import Answer, Question, Usage, estimate_tokens
from signalforge_shared.config.models import ModelSettings

RETRY_SECONDS = (0.5, 2.0, 6.0)

# Rate limits are counted by the minute, so a wait of a minute and a little more is ordinary.
_LONGEST_WAIT_SECONDS = 120
_ANSWERS_SHARE_OF_CONTEXT = 0.25


class Model:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._key = os.environ.get(settings.api_key_env or "", "").strip()
        if not self._key and not settings.base_url:
            raise UnavailableError(f"{settings.api_key_env} is not set{_other_maker(settings)}")
        try:
            self._provider = providers.connect(settings, self._key)
        except OSError as error:  # which the chain would take for an outage of the database
            raise UnavailableError(
                f"its connection cannot be set up ({error.strerror or error}): check SSL_CERT_FILE"
            ) from error

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        await self._provider.close()

    async def call(self, question: Question, meter: Meter) -> Answer:
        room = self._room_for_answer(question)
        delays = iter(RETRY_SECONDS)
        while True:
            await meter.require_budget(self.settings)
            try:
                return await self._try(question, room, meter)
            except Trouble as trouble:
                if isinstance(trouble, Rejected) and self._provider.adapt(trouble.said):
                    continue
                meaning = troubles.meaning_of(trouble, self.settings, self._key)
            delay = next(delays, None) if meaning.may_pass else None
            if delay is None or meaning.wait_seconds > _LONGEST_WAIT_SECONDS:
                raise meaning.failure
            await asyncio.sleep(max(delay, meaning.wait_seconds))

    def _room_for_answer(self, question: Question) -> int:
        """A small server drops the start of a long question in silence, so none is sent."""
        longest, context = self.settings.max_tokens, self.settings.context_tokens
        if context is None:
            return longest
        left = context - question.estimated_tokens
        if left < min(longest, context * _ANSWERS_SHARE_OF_CONTEXT):
            raise TooLargeError(f"the question does not fit its context of {context:,} tokens")
        return min(longest, left)

    async def _try(self, question: Question, max_tokens: int, meter: Meter) -> Answer:
        """Whatever the server began to work on is counted, even if no answer came of it."""
        progress = Progress()
        outcome = "broke_off"
        try:
            async with asyncio.timeout(self.settings.timeout_seconds):
                answer = await self._provider.ask(question, max_tokens, progress)
        except TimeoutError:
            outcome = "timed_out"
            raise TimedOut from None
        except asyncio.CancelledError:  # as at an edition's deadline
            outcome = "timed_out"
            raise
        else:
            outcome = answer.stop
            return answer
        finally:
            if progress.began or outcome != "broke_off":
                usage = _usage(question, progress, whole=outcome not in ("broke_off", "timed_out"))
                await meter.record(self.settings, usage, outcome)


def _other_maker(settings: ModelSettings) -> str:
    """A hint, since `provider` is easily left out."""
    is_misplaced = settings.provider == "anthropic" and "claude" not in settings.model
    return ', and a model of OpenAI\'s needs provider = "openai"' if is_misplaced else ""


def _usage(question: Question, progress: Progress, *, whole: bool) -> Usage:
    """What the server reported, with estimates for what it left out or never came to report."""
    usage = progress.usage
    if not usage.sent:
        usage = replace(usage, input_tokens=question.estimated_tokens)
    if not whole or not usage.output_tokens:
        heard = estimate_tokens("".join(progress.output))
        usage = replace(usage, output_tokens=max(usage.output_tokens, heard))
    return usage
