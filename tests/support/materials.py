"""Materials made by hand, for the rules and the editor."""

from signalforge_collector.intake import facts
from signalforge_shared.domain.ledger import ChangeType, LedgerEntry
from signalforge_shared.domain.materials import Materials, StoryMaterials
from signalforge_shared.rules import Evidence
from tests.support.items import NOON


def evidence_of(*stories, types=None, last_reported=None, asked_for=False):
    """Each story is a list of items. They are s0, s1, … and the first three are must-know."""
    items = [item for story in stories for item in story]
    told = []
    for place, own in enumerate(stories):
        change = (types or {}).get(place, ChangeType.NEW)
        entry = LedgerEntry(
            id=place,
            story_id=f"s{place}",
            edition_id=1,
            change_type=change,
            what_is_new=own[0].title,
            item_id=own[0].id,
            version=1,
            quote=own[0].title,
            importance=0.5,
            confidence=0.5,
            judge="local",
        )
        told.append(
            StoryMaterials(
                story_id=f"s{place}",
                title=own[0].title,
                change_type=change,
                must_know=place < 3,
                score=1,
                publishers=len(own),
                item_ids=[item.id for item in own],
                changes=[entry],
                last_reported=last_reported,
                asked_for=asked_for,
            )
        )
    cut = [fact for item in items for fact in facts.of(item)]
    return Evidence(
        Materials(
            lineage="test",
            edition_id=1,
            date=NOON.date(),
            sealed_at=NOON,
            stories=told,
            items=items,
            facts=cut,
        )
    )
