"""A server of OpenAI's protocol, through its SDK, by whichever of the two APIs can call tools there.

OpenAI's reasoning models call tools only through Responses. Most other servers have only Chat
Completions.
"""

import openai

from signalforge_agent.providers import CONNECT_SECONDS, NO_KEY, Progress, addresses
from signalforge_agent.providers.chat_completions import ChatCompletions
from signalforge_agent.providers.responses import Responses
from signalforge_agent.providers.troubles import BrokeOff, Garbled, Rejected, Unreachable
from signalforge_agent.turns import Answer, Question
from signalforge_shared.config.models import ModelSettings


class OpenAIServer:
    def __init__(self, settings: ModelSettings, key: str) -> None:
        self._settings = settings
        self._client = openai.AsyncOpenAI(
            api_key=key or NO_KEY,
            base_url=addresses.for_openai(settings.base_url),
            max_retries=0,
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
        )
        api = Responses if addresses.has_responses(settings.base_url) else ChatCompletions
        self._api: Responses | ChatCompletions = api(self._client, settings)
        self._may_force = True

    async def close(self) -> None:
        await self._client.close()

    def adapt(self, complaint: str) -> bool:
        if self._may_force and "tool_choice" in complaint:
            self._may_force = False
            return True
        if isinstance(self._api, Responses):
            return False
        if "/responses" in complaint:  # a gateway has passed on OpenAI's advice
            self._api = Responses(self._client, self._settings)
            return True
        return self._api.adapt(complaint)

    async def ask(self, question: Question, max_tokens: int, progress: Progress) -> Answer:
        tool_choice = "required" if self._may_force else "auto"
        try:
            return await self._api.ask(question, max_tokens, tool_choice, progress)
        except openai.APIConnectionError:
            raise (BrokeOff if progress.began else Unreachable) from None
        except openai.APIError as error:
            raise _rejection(error) from None
        # The SDK does not check replies, so one of another shape fails in any of these ways.
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Garbled from None


def _rejection(error: openai.APIError) -> Rejected:
    body = error.body if isinstance(error.body, dict) else {}
    code, said = str(error.code or ""), str(body.get("message") or error.message)
    if isinstance(error, openai.APIStatusError):
        after = error.response.headers.get("retry-after", "")
        return Rejected(error.status_code, "" if code.isdecimal() else code, said, after)
    # An error inside a stream comes after the status 200. Some servers give the real one as its code.
    return Rejected(int(code), "", said) if code.isdecimal() else Rejected(500, code, said)
