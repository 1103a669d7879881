"""All the SQL of the curator. Nothing here decides anything.

Callers write `storage.ledger` and the like, since the pure steps have modules of the same names.
"""

from signalforge_curator.storage import (
    alerts,
    audience,
    developments,
    editions,
    inbox,
    ledger,
    searches,
    stories,
    trends,
    vectors,
)

__all__ = [
    "alerts",
    "audience",
    "developments",
    "editions",
    "inbox",
    "ledger",
    "searches",
    "stories",
    "trends",
    "vectors",
]
