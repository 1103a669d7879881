"""The protocols that a model can be reached by. Each turns a question into a streamed answer."""

from dataclasses import dataclass, field
from typing import Protocol

from signalforge_agent.turns import Answer, Question, Usage
from signalforge_shared.config.models import ModelSettings

CONNECT_SECONDS = 10
NO_KEY = "none"
"""Given no key, an SDK would look for one in the environment or on disk, and send that."""


@dataclass
class Progress:
    """What has come of a call so far. It outlives a call that breaks off, which is still paid for."""

    began: bool = False
    usage: Usage = field(default_factory=Usage)
    """As far as the server has reported it."""
    output: list[str] = field(default_factory=list)


class Provider(Protocol):
    async def ask(self, question: Question, max_tokens: int, progress: Progress) -> Answer:
        """Raises a `Trouble` if the server gives no whole answer."""

    def adapt(self, complaint: str) -> bool:
        """Stop using an option that the server complains of. False if it names none."""

    async def close(self) -> None: ...


def connect(settings: ModelSettings, key: str) -> Provider:
    """Each SDK takes tens of megabytes and a second or more to load, so only one is imported."""
    if settings.provider == "openai":
        from signalforge_agent.providers.openai_server import OpenAIServer

        return OpenAIServer(settings, key)
    from signalforge_agent.providers.messages import Messages

    return Messages(settings, key)


def count(reported: object, name: str) -> int:
    """A server may leave out any count of tokens, and the SDKs do not check replies."""
    value = getattr(reported, name, None)
    return max(value, 0) if isinstance(value, int) else 0
