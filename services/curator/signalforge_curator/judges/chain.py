"""The only writer of a lineage takes its waiting items down the chain of judges."""

import asyncio
import datetime
from functools import partial
from pathlib import Path

from signalforge_agent.chain import Link, work_down
from signalforge_agent.failures import DeclinedError, ModelError, UnavailableError
from signalforge_curator import storage
from signalforge_curator.judges.judge import Judge
from signalforge_curator.judges.local import LocalJudge
from signalforge_curator.judges.model.judge import ModelJudge
from signalforge_curator.look_back import LookBack
from signalforge_curator.storage.editions import Notice
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection


def of(settings: Settings, config_file: Path) -> list[Judge]:
    judges: list[Judge] = [ModelJudge(model, config_file) for model in settings.chain("curator")]
    return [*judges, LocalJudge()] if settings.ends_locally("curator") else judges


async def work_ahead(connection: Connection, look_back: LookBack, first: Judge) -> None:
    """While the edition is open, nobody stands in: the first judge may be back by the close."""
    attempt = partial(first.decide, connection, look_back, closing=False)
    await work_down("curator", [Link(first.name, attempt)])


async def finish(connection: Connection, look_back: LookBack, judges: list[Judge]) -> bool:
    """Give every item of a sealed edition a decision. False means that it is worth waiting."""
    allowance = datetime.timedelta(minutes=look_back.settings.curator.deadline_minutes)
    deadline = asyncio.get_running_loop().time() + allowance.total_seconds()
    links = (
        Link(judge.name, partial(_decide_all, judge, connection, look_back, deadline))
        for judge in judges
        if look_back.waiting
    )
    outcome = await work_down("curator", links)

    asked_at = look_back.edition.close_requested_at or look_back.now
    overdue = datetime.datetime.now(datetime.UTC) >= asked_at + allowance
    if look_back.waiting and not overdue and not isinstance(judges[-1], LocalJudge):
        return False
    for name, cause in outcome.gave_up.items():
        await storage.editions.add_notice(
            connection, look_back.edition, Notice("curator_fallback", name, cause)
        )
    if look_back.waiting:
        await storage.ledger.record_failures(
            connection, look_back.edition, look_back.waiting.values(), outcome.causes
        )
    return True


async def _decide_all(
    judge: Judge, connection: Connection, look_back: LookBack, deadline: float
) -> None:
    """Raises only if items are left, since a judge that fails after its last has done the work."""
    failure: ModelError = DeclinedError("it left some undecided")
    try:
        async with asyncio.timeout_at(None if isinstance(judge, LocalJudge) else deadline) as clock:
            await judge.decide(connection, look_back, closing=True)
    except ModelError as error:
        failure = error
    except TimeoutError:
        if not clock.expired():
            raise
        await look_back.catch_up(connection)
        failure = UnavailableError("the deadline passed")
    if look_back.waiting:
        raise failure
