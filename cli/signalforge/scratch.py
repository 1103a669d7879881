"""Runs a corpus through the real services, in a lineage that is removed afterwards."""

import contextlib
import secrets
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any, Protocol

from signalforge import replaying, terminal
from signalforge.stack import Stack
from signalforge_collector.entries import Entry
from signalforge_shared.config import loading
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.store import lineages


class Corpus(Protocol):
    """All that a run may see of the lab's labelled files."""

    @property
    def entries(self) -> Sequence[Entry]: ...


@contextlib.asynccontextmanager
async def replayed(
    stack: Stack, corpus: Corpus, overrides: Mapping[str, Any], *, keep: bool = False
) -> AsyncIterator[str]:
    """The lineage's name. Only the corpus's entries are sent, which hold no label."""
    loading.override(stack.home.settings(), overrides)  # so that a mistake is named here
    lineage = f"scratch-{secrets.token_hex(4)}"
    said: set[str] = set()

    def warn(brief: Brief) -> None:
        for message in {each.message for each in brief.degraded} - said:
            said.add(message)
            terminal.say(message)

    try:
        await replaying.replay(stack, corpus.entries, lineage, overrides=overrides, published=warn)
        yield lineage
    finally:
        if keep:
            terminal.say(f"The run is kept as the lineage {lineage}.")
        else:
            await lineages.remove(stack.pool, lineage)
