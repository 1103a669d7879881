"""The editor: writes a draft whenever frozen materials have none that stands."""

import contextlib

from pydantic import ValidationError

from signalforge_editor.chain import Chain, NoEditorError, Rejected
from signalforge_shared.bus.service import Service
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.drafts import Fault, Submission
from signalforge_shared.domain.materials import Materials
from signalforge_shared.events import BriefDrafted, BriefRejected, StoryDecided
from signalforge_shared.rules import Evidence
from signalforge_shared.store import outbox

_WANTING_A_DRAFT = """
    SELECT m.lineage, m.edition_id FROM editions e JOIN materials m ON m.edition_id = e.id
    WHERE e.state = 'frozen' AND ($1::bigint IS NULL OR e.id = $1) AND NOT EXISTS (
        SELECT FROM drafts d
        WHERE d.edition_id = e.id AND NOT EXISTS (SELECT FROM rejections WHERE draft_id = d.id)
    )
"""


async def wire(service: Service) -> None:
    editor = Editor(service)
    service.on(StoryDecided, editor.on_decided, undone=editor.undrafted)
    service.on(BriefRejected, editor.on_rejected)


class Editor:
    def __init__(self, service: Service) -> None:
        self._service = service

    async def on_decided(self, event: StoryDecided) -> None:
        if event.materials_id is not None:
            await self._draft(event.materials_id)

    async def on_rejected(self, event: BriefRejected) -> None:
        query = "SELECT edition_id FROM drafts WHERE id = $1"
        if edition_id := await self._service.pool.fetchval(query, event.draft_id):
            await self._draft(edition_id)

    async def undrafted(self) -> list[StoryDecided]:
        rows = await self._service.pool.fetch(_WANTING_A_DRAFT, None)
        return [StoryDecided(**row, materials_id=row["edition_id"]) for row in rows]

    async def _draft(self, edition_id: int) -> None:
        async with self._service.pool.acquire() as connection:
            # A repeated event must not pay a model twice. Returning the connection unlocks.
            lock = "SELECT pg_advisory_lock(hashtext('signalforge.draft'), $1::bigint::integer)"
            await connection.execute(lock, edition_id)
            if await connection.fetchrow(_WANTING_A_DRAFT, edition_id):
                await self._write(connection, edition_id)

    async def _write(self, connection: Connection, edition_id: int) -> None:
        content = await connection.fetchval(
            "SELECT content FROM materials WHERE edition_id = $1", edition_id
        )
        materials = Materials.model_validate(content)
        settings = await self._service.settings(materials.lineage)
        rejected = await _rejected(connection, edition_id)
        chain = Chain(
            connection, settings, self._service.config.path, Evidence(materials), rejected
        )
        submission, failure = None, None
        try:
            submission = await chain.submission()
        except NoEditorError as error:
            failure = f"No editor could write it. {error}."
        async with connection.transaction():
            draft_id = await connection.fetchval(
                """
                INSERT INTO drafts (lineage, edition_id, attempt, judge, content, failure)
                VALUES ($1, $2, $3, $4, $5, $6) RETURNING id
                """,
                *(materials.lineage, edition_id, len(rejected) + 1),
                *(submission.judge if submission else "none", submission, failure),
            )
            await outbox.emit(
                connection, BriefDrafted(lineage=materials.lineage, draft_id=draft_id)
            )


async def _rejected(connection: Connection, edition_id: int) -> list[Rejected]:
    rows = await connection.fetch(
        """
        SELECT d.judge, d.content, r.faults FROM drafts d JOIN rejections r ON r.draft_id = d.id
        WHERE d.edition_id = $1 ORDER BY d.attempt
        """,
        edition_id,
    )
    rejected = []
    for row in rows:
        draft = None
        with contextlib.suppress(ValidationError):  # which may be why it was rejected
            draft = Submission.model_validate(row["content"]).draft
        rejected.append(Rejected(row["judge"], draft, [Fault(**fault) for fault in row["faults"]]))
    return rejected
