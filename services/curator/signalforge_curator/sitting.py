"""One sitting: the only writer of a lineage takes its waiting items down the chain of judges."""

import asyncio
import datetime
from collections.abc import Sequence

import structlog

from signalforge_curator import ledger
from signalforge_curator.judge import Judge, JudgeUnavailableError
from signalforge_curator.local.judge import LocalJudge
from signalforge_curator.memory import Memory
from signalforge_curator.tools import Tools
from signalforge_shared.database.connections import OUTAGES, Connection
from signalforge_shared.errors import SignalForgeError

log = structlog.get_logger()


async def work_ahead(connection: Connection, memory: Memory, judges: Sequence[Judge]) -> None:
    """Let the first judge decide what it can while the edition is open.

    Nobody stands in for it yet: it may be back before the close.
    """
    await _consult(judges[0], Tools(connection, memory, judges[0].signature, closing=False), None)


async def finish(connection: Connection, memory: Memory, judges: Sequence[Judge]) -> bool:
    """Give every item of a sealed edition a decision. False means that it is worth waiting."""
    allowance = datetime.timedelta(minutes=memory.settings.curator.deadline_minutes)
    deadline = asyncio.get_running_loop().time() + allowance.total_seconds()
    failures = []
    for judge in judges:
        if memory.waiting:
            tools = Tools(connection, memory, judge.signature, closing=True)
            cause = await _consult(judge, tools, None if isinstance(judge, LocalJudge) else deadline)
            if memory.waiting:
                failures.append((tools, cause or "it gave no valid decision for some"))

    asked_at = memory.edition.close_requested_at or memory.now
    overdue = datetime.datetime.now(datetime.UTC) >= asked_at + allowance
    if memory.waiting and not overdue and not isinstance(judges[-1], LocalJudge):
        return False
    for tools, cause in failures:
        await tools.notice("curator_fallback", tools.signature.judge, cause)
    if memory.waiting:
        causes = "; ".join(f"{tools.signature.judge}: {cause}" for tools, cause in failures)
        await ledger.record_failures(connection, memory.edition, memory.waiting.values(), causes)
    return True


async def _consult(judge: Judge, tools: Tools, deadline: float | None) -> str | None:
    """Return why the judge gave up, if it did."""
    try:
        async with asyncio.timeout_at(deadline) as clock:
            await judge.decide(tools)
    except (JudgeUnavailableError, SignalForgeError) as error:
        log.warning("a judge gave up", judge=judge.signature.judge, error=str(error))
        return str(error).rstrip(".")
    except OUTAGES:  # of which TimeoutError is one
        if not clock.expired():
            raise
        return "the deadline passed"
    except Exception as error:  # a brief must come even if a judge has a bug
        log.exception("a judge broke down", judge=judge.signature.judge)
        return f"it broke down with {type(error).__name__}; see the curator's log"
    return None
