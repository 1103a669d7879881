"""The chain, for both stages: each judge in turn, until one has done the work."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

import structlog

from signalforge_agent.failures import ModelError
from signalforge_shared.database.connections import OUTAGES
from signalforge_shared.errors import SignalForgeError

log = structlog.get_logger()

T = TypeVar("T")


@dataclass(frozen=True)
class Link(Generic[T]):
    judge: str
    attempt: Callable[[], Awaitable[T]]
    """It raises if the judge gives up."""


@dataclass(frozen=True)
class Outcome(Generic[T]):
    work: T | None
    judge: str | None
    """Who did the work. None if all gave up."""
    gave_up: dict[str, str]
    """Why each judge before it did, as a clause for the user."""

    @property
    def causes(self) -> str:
        return "; ".join(f"{judge}: {cause}" for judge, cause in self.gave_up.items())


async def work_down(stage: str, links: Iterable[Link[T]]) -> Outcome[T]:
    gave_up: dict[str, str] = {}
    for link in links:
        try:
            return Outcome(await link.attempt(), link.judge, gave_up)
        except (ModelError, SignalForgeError) as error:
            log.warning("a judge gave up", judge=link.judge, error=str(error))
            gave_up[link.judge] = str(error).rstrip(".")
        except OUTAGES:  # no judge can work without the database, and the event will come again
            raise
        except Exception as error:  # a brief must come even if a judge has a bug
            log.exception("a judge broke down", judge=link.judge)
            cause = f"it broke down with {type(error).__name__}; see the {stage}'s log"
            gave_up[link.judge] = cause
    return Outcome(None, None, gave_up)
