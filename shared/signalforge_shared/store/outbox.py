"""Writing an event beside the change that it announces."""

from signalforge_shared import subjects
from signalforge_shared.database.connections import Database
from signalforge_shared.events import Event, ServiceName


async def emit(transaction: Database, event: Event, *, by: ServiceName | None = None) -> None:
    """The event is published once the transaction commits, by its sender unless `by` says."""
    service = by or event.sender
    await transaction.execute(
        "INSERT INTO outbox (lineage, service, subject, payload) VALUES ($1, $2, $3, $4)",
        event.lineage,
        service,
        subjects.subject_of(event, service),
        event.model_dump_json(),
    )
