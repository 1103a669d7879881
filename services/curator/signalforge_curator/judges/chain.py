"""The only writer of a lineage takes its waiting items down the chain of judges."""

import asyncio
import datetime
from pathlib import Path

import structlog

from signalforge_agent.failures import ModelError
from signalforge_curator import storage
from signalforge_curator.judges.judge import Judge
from signalforge_curator.judges.local import LocalJudge
from signalforge_curator.look_back import LookBack
from signalforge_curator.storage.editions import Notice
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import OUTAGES, Connection
from signalforge_shared.errors import SignalForgeError

log = structlog.get_logger()


def of(settings: Settings, config_file: Path) -> list[Judge]:
    judges: list[Judge] = []
    for model in settings.chain("curator"):
        from signalforge_curator.judges.model.judge import (
            ModelJudge,  # the SDK is 40 MB that few need
        )

        judges.append(ModelJudge(model, config_file))
    return [*judges, LocalJudge()] if settings.ends_locally("curator") else judges


async def work_ahead(connection: Connection, look_back: LookBack, first: Judge) -> None:
    """While the edition is open, nobody stands in: the first judge may be back by the close."""
    await _consult(first, connection, look_back, closing=False)


async def finish(connection: Connection, look_back: LookBack, judges: list[Judge]) -> bool:
    """Give every item of a sealed edition a decision. False means that it is worth waiting."""
    allowance = datetime.timedelta(minutes=look_back.settings.curator.deadline_minutes)
    deadline = asyncio.get_running_loop().time() + allowance.total_seconds()
    gave_up: dict[str, str] = {}
    for judge in judges:
        if look_back.waiting:
            limit = None if isinstance(judge, LocalJudge) else deadline
            cause = await _consult(judge, connection, look_back, closing=True, deadline=limit)
            gave_up |= {judge.name: cause or "it left some undecided"} if look_back.waiting else {}

    asked_at = look_back.edition.close_requested_at or look_back.now
    overdue = datetime.datetime.now(datetime.UTC) >= asked_at + allowance
    if look_back.waiting and not overdue and not isinstance(judges[-1], LocalJudge):
        return False
    for name, cause in gave_up.items():
        await storage.editions.add_notice(
            connection, look_back.edition, Notice("curator_fallback", name, cause)
        )
    if look_back.waiting:
        causes = "; ".join(f"{name}: {cause}" for name, cause in gave_up.items())
        await storage.ledger.record_failures(
            connection, look_back.edition, look_back.waiting.values(), causes
        )
    return True


async def _consult(
    judge: Judge,
    connection: Connection,
    look_back: LookBack,
    *,
    closing: bool,
    deadline: float | None = None,
) -> str | None:
    """Return why the judge gave up, if it did."""
    try:
        async with asyncio.timeout_at(deadline) as clock:
            await judge.decide(connection, look_back, closing=closing)
    except (ModelError, SignalForgeError) as error:
        log.warning("a judge gave up", judge=judge.name, error=str(error))
        return str(error).rstrip(".")
    except OUTAGES:  # of which TimeoutError is one
        if not clock.expired():
            raise
        await look_back.catch_up(connection)
        return "the deadline passed"
    except Exception as error:  # a brief must come even if a judge has a bug
        log.exception("a judge broke down", judge=judge.name)
        return f"it broke down with {type(error).__name__}; see the curator's log"
    return None
