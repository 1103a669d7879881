"""The validator: checks a draft against the database, then publishes it or rejects it by field."""

from functools import partial

import structlog
from pydantic import ValidationError

from signalforge_shared import rules
from signalforge_shared.bus.service import Service
from signalforge_shared.database.connections import Connection, Pool, transaction
from signalforge_shared.domain.drafts import Submission
from signalforge_shared.domain.materials import Materials
from signalforge_shared.events import BriefDrafted
from signalforge_shared.store import items
from signalforge_validator import outcomes

log = structlog.get_logger()

_MOST_DRAFTS = 30  # the editor has its own, lower limits; this one does not depend on it

_UNCHECKED = """
    SELECT d.* FROM editions e JOIN drafts d ON d.edition_id = e.id
    WHERE e.state = 'frozen' AND NOT EXISTS (SELECT FROM rejections WHERE draft_id = d.id)
"""


async def wire(service: Service) -> None:
    service.on(BriefDrafted, partial(check, service.pool), undone=partial(unchecked, service.pool))


async def check(pool: Pool, event: BriefDrafted) -> None:
    async with transaction(pool) as connection:
        draft = await connection.fetchrow(
            f"{_UNCHECKED} AND d.id = $1 FOR NO KEY UPDATE OF e", event.draft_id
        )
        if not draft:
            return
        materials = await _materials(connection, draft["edition_id"])
        if draft["failure"] or draft["attempt"] > _MOST_DRAFTS:
            await outcomes.fail(
                connection, materials, draft["failure"] or "Every draft was rejected."
            )
            return
        try:
            submission = Submission.model_validate(draft["content"])
        except ValidationError as error:
            faults = rules.malformed(error)
        else:
            faults = rules.check(submission.draft, rules.Evidence(materials))
        if faults:
            log.warning("rejected a draft", draft_id=draft["id"], fields=[f.field for f in faults])
            await outcomes.reject(connection, materials, draft["id"], faults)
        else:
            await outcomes.publish(connection, materials, draft["id"], submission)


async def unchecked(pool: Pool) -> list[BriefDrafted]:
    return [
        BriefDrafted(lineage=row["lineage"], draft_id=row["id"])
        for row in await pool.fetch(_UNCHECKED)
    ]


async def _materials(connection: Connection, edition_id: int) -> Materials:
    """With items and facts as the collector stored them, and not as the curator copied them."""
    content = await connection.fetchval(
        "SELECT content FROM materials WHERE edition_id = $1", edition_id
    )
    materials = Materials.model_validate(content)
    versions = [(item.id, item.version) for item in materials.items]
    stored = {
        "items": tuple(await items.load(connection, materials.lineage, versions)),
        "facts": tuple(await items.load_facts(connection, materials.lineage, versions)),
    }
    return materials.model_copy(update=stored)
