"""`signalforge status`: health and spend."""

import datetime
from collections.abc import Iterator

from pydantic import BaseModel

from signalforge import stack, terminal
from signalforge.commands.options import JsonOption, LineageOption
from signalforge.home import Home
from signalforge.supervisor.messages import ProcessState
from signalforge_reader.queries import briefs, operations
from signalforge_shared import disk
from signalforge_shared.domain.sources import SourceHealth
from signalforge_shared.store import sources
from signalforge_shared.store.lineages import DEFAULT

_UNDELIVERED = """
    SELECT DISTINCT target, message, state, error FROM deliveries
    WHERE lineage = $1 AND state <> 'sent' AND error IS NOT NULL AND created_at > now() - interval '7 days'
"""


class Status(BaseModel):
    home: str
    lineage: str
    lineages: list[str]
    running: bool
    """Services are consuming."""
    processes: list[ProcessState]
    services: list[operations.Heartbeat]
    latest_brief: briefs.BriefSummary | None
    editions: list[operations.Run]
    sources: list[SourceHealth]
    spend: list[operations.Spend]
    daily_budget_usd: float
    parked: list[operations.Parked]
    undelivered: list[dict[str, str]]
    """The last week's messages that a target has not taken."""
    disk_full: str | None = None


def command(as_json: JsonOption = False, lineage: LineageOption = DEFAULT) -> None:
    """Show the services, the latest editions, each source's health, model spend and parked events."""
    home = Home.locate()
    status = stack.run(_gather(home, lineage))
    if as_json:
        print(status.model_dump_json(indent=2))
    else:
        print(terminal.inert("\n".join(_lines(status, home.settings().zone))))


async def _gather(home: Home, lineage: str) -> Status:
    settings = home.settings()
    async with stack.open_stack(home) as running:
        await running.require_lineage(lineage)
        pool = running.pool
        services = await operations.heartbeats(pool)
        latest = await briefs.summaries(pool, lineage, None, 1)
        return Status(
            home=str(home.path),
            lineage=lineage,
            lineages=[
                row["name"] for row in await pool.fetch("SELECT name FROM lineages ORDER BY 1")
            ],
            running=bool(services),
            processes=running.link.report.processes if running.link else [],
            services=services,
            latest_brief=next(iter(latest.results), None),
            editions=(await operations.runs(pool, lineage, None, 3)).results,
            sources=await sources.health(pool, lineage),
            spend=await operations.spend(pool, lineage, 7),
            daily_budget_usd=settings.judges.daily_budget_usd,
            parked=await operations.parked(pool),
            undelivered=[dict(row) for row in await pool.fetch(_UNDELIVERED, lineage)],
            disk_full=disk.shortage(home.path),
        )


def _lines(status: Status, zone: datetime.tzinfo) -> Iterator[str]:
    yield f"Home: {status.home}"
    if status.disk_full:
        yield f"  {status.disk_full}"
    yield f"Lineage: {status.lineage} (of {', '.join(status.lineages)})"
    services = (
        each.service
        + f" ×{each.replicas}" * (each.replicas > 1)
        + f" ({each.waiting} waiting)" * bool(each.waiting)
        for each in status.services
    )
    yield f"Services: {', '.join(services) or 'not running; `signalforge up` starts them'}"
    yield from (f"  {process.failure}" for process in status.processes if process.failure)
    brief = status.latest_brief
    yield f"Latest brief: {f'{brief.date}, edition {brief.edition}' if brief else 'none yet'}"
    for edition in status.editions:
        failure = f". {edition.failure.raw}" if edition.failure else ""
        items = terminal.count(edition.items, "item")
        yield f"  {edition.date or 'next'!s:<10}  {edition.state:<9}  {items}{failure}"

    if status.sources:
        well = sum(each.state == "ok" for each in status.sources)
        yield f"\nSources: {well} of {len(status.sources)} are well"
    for source in sorted(status.sources, key=lambda each: each.state == "ok"):
        yield from _source(source, zone)
    if status.spend:
        yield f"\nSpend (the budget is ${status.daily_budget_usd:g} a day):"
    for row in status.spend:
        tokens = f"{row.input_tokens:,} tokens in ({row.cached_tokens:,} cached), {row.output_tokens:,} out"
        calls = terminal.count(row.calls, "call")
        yield f"  {row.day}  {row.stage:<7}  {row.model}  ${row.usd:.2f}  {calls}, {tokens}"
    if status.undelivered:
        yield "\nNot delivered:"
    yield from (
        "  {target}  {message}  {state}: {error}".format(**each) for each in status.undelivered
    )
    if status.parked:
        yield "\nParked events (`signalforge parked retry` sends them again):"
    yield from (
        f"  {each.id}  {each.service}  {each.subject.raw}: {each.error.raw[:200]}"
        for each in status.parked
    )


def _source(source: SourceHealth, zone: datetime.tzinfo) -> Iterator[str]:
    def when(moment: datetime.datetime | None) -> str:
        return f"{moment.astimezone(zone):%d %b %H:%M}" if moment else "never"

    dropped = ", ".join(
        f"{count:,} {reason.replace('_', ' ')}" for reason, count in source.dropped.items()
    )
    yield (
        f"  {source.state:<8}  {source.name.raw}: {terminal.count(source.items, 'item')}"
        + f"; dropped {dropped}" * bool(dropped)
    )
    yield f"            last success {when(source.last_success_at)}, next try {when(source.next_try_at)}"
    if source.error:
        yield f"            {source.error.raw}"
