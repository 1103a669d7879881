"""Three days in an invented world. Every name, figure and publisher in it is made up."""

from collections.abc import Callable
from pathlib import Path

from signalforge import replaying
from signalforge.stack import Stack
from signalforge_collector import replay_file
from signalforge_shared.config.curator import NO_EMBEDDINGS
from signalforge_shared.domain.briefs import Brief

LINEAGE = "demo"
ITEMS = Path(__file__).with_name("items.jsonl")
# Whatever the user has set up, the demo needs no key and no download.
OVERRIDES = {
    "models": [],
    "interests": [],
    "invented": True,
    # From words alone, a next step and a retelling look more alike, so it must be surer of a retelling.
    "curator": {"embedding_model": NO_EMBEDDINGS, "weights": None, "continue_threshold": 0.75},
}


async def publish(stack: Stack, published: Callable[[Brief], None]) -> None:
    await replaying.replay(
        stack, replay_file.read(ITEMS), LINEAGE, overrides=OVERRIDES, published=published
    )
