"""Embeddings and appraisals, each keyed by the model that made it."""

from collections.abc import Mapping, Sequence

import numpy as np

from signalforge_curator.understanding.encoder import Vector
from signalforge_shared.database.connections import Database
from signalforge_shared.store.items import Version, columns

_VECTOR_HEADER = 4  # bytes before the numbers, in pgvector's binary form


async def embeddings(
    database: Database, model: str, versions: Sequence[Version]
) -> dict[Version, Vector]:
    rows = await database.fetch(
        """
        SELECT item_id, version, vector_send(embedding) AS packed
        FROM unnest($1::text[], $2::integer[]) AS wanted (item_id, version)
        JOIN embeddings USING (item_id, version) WHERE model = $3
        """,
        *columns(versions),
        model,
    )
    return {(row["item_id"], row["version"]): _unpacked(row["packed"]) for row in rows}


async def appraisals(
    database: Database, model: str, versions: Sequence[Version]
) -> dict[Version, Vector]:
    rows = await database.fetch(
        """
        SELECT item_id, version, logits
        FROM unnest($1::text[], $2::integer[]) AS wanted (item_id, version)
        JOIN appraisals USING (item_id, version) WHERE model = $3
        """,
        *columns(versions),
        model,
    )
    return {(r["item_id"], r["version"]): np.array(r["logits"], np.float32) for r in rows}


async def add_embeddings(
    database: Database, lineage: str, model: str, made: Mapping[Version, Vector]
) -> None:
    await database.executemany(
        """
        INSERT INTO embeddings (item_id, version, model, lineage, embedding)
        VALUES ($1, $2, $3, $4, $5::real[]::vector) ON CONFLICT DO NOTHING
        """,
        [(*version, model, lineage, vector.tolist()) for version, vector in made.items()],
    )


async def add_appraisals(
    database: Database, lineage: str, model: str, made: Mapping[Version, Vector]
) -> None:
    await database.executemany(
        """
        INSERT INTO appraisals (item_id, version, model, lineage, logits)
        VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING
        """,
        [(*version, model, lineage, vector.tolist()) for version, vector in made.items()],
    )


def _unpacked(packed: bytes) -> Vector:
    return np.frombuffer(packed, ">f4", offset=_VECTOR_HEADER).astype(np.float32)
