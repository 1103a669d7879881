"""The development that each recorded item belongs to."""

from collections.abc import Mapping, Sequence

from signalforge_curator.ledger.verdicts import Verdict
from signalforge_curator.matching.matches import Place
from signalforge_shared import ids


def places(
    verdicts: Sequence[Verdict], of_items: Mapping[str, Place], latest: Mapping[str, str]
) -> dict[str, Place]:
    """The place of each verdict's item, noise aside.

    `of_items` has the places of the earlier items that verdicts name, and `latest` the newest
    development of each earlier story, which an item joins if it names nothing better.
    """
    placed: dict[str, Place] = {}
    newest = dict(latest)
    for verdict in sorted(verdicts, key=lambda each: not each.opens_development):
        if not (story_id := verdict.story_id):
            continue
        named = placed.get(verdict.alongside or "") or of_items.get(verdict.alongside or "")
        if verdict.opens_development or story_id not in newest:
            development_id = newest[story_id] = id_of(verdict)
        elif named and named.story_id == story_id:
            development_id = named.development_id
        else:
            development_id = newest[story_id]
        placed[verdict.item.id] = Place(story_id, development_id, verdict.reports)
    return placed


def id_of(opening: Verdict) -> str:
    return ids.derive("d", opening.item.id, opening.item.version)
