"""What a target does, and the two ways in which it fails."""

import os
from typing import Any, Protocol, TypeAlias

from signalforge_notifier.messages import Message

Part: TypeAlias = dict[str, Any]


class NotNowError(Exception):
    """Worth trying again. The message is for the user, and holds no secret."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class RefusedError(Exception):
    """Sending the same again would not help."""


class Target(Protocol):
    def parts(self, message: Message) -> list[Part]: ...

    async def send(self, part: Part, key: str) -> None:
        """`key` is the same at every try of one part."""


def secret(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise NotNowError(f"{variable} is not set.", wait=600)
    return value
