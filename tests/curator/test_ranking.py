import datetime
from dataclasses import replace

import pytest

from signalforge_curator import standing
from signalforge_curator.closing import ranking
from signalforge_curator.closing.dossiers import Dossier
from signalforge_shared.config.settings import Interest
from signalforge_shared.domain.ledger import SLIGHT, ChangeType, LedgerEntry, story_type
from signalforge_shared.domain.materials import Reported
from tests.support.items import make_item


def dossier(title, publishers=1, change=ChangeType.NEW):
    items = [
        make_item(title, f"Account {n} of it", publisher=f"p{n}.example") for n in range(publishers)
    ]
    return Dossier(title, change, change, items, publishers, [], None)


def rank(dossiers, interests=(), columns=(), same_event=lambda one, other: False):
    return ranking.rank(dossiers, ranking.Preferences(interests), columns, same_event)


def test_a_major_story_keeps_its_place_among_many_that_match_interests():
    niche = [dossier(f"Ferry news {chr(97 + n)}", 2) for n in range(20)]
    ranked = rank([*niche, dossier("Quake", 3)], [Interest(topic="ferry", weight=1)])
    assert "Quake" in [each.dossier.title for each in ranked[:15]]


def test_two_angles_on_one_event_never_take_two_must_know_places():
    stories = [
        dossier("Quake hits", 9),
        dossier("Quake aid", 8),
        dossier("Quake cost", 7),
        dossier("Ferry"),
        dossier("Rate"),
    ]
    ranked = rank(stories, same_event=lambda one, other: one.title[:5] == other.title[:5])
    assert [each.dossier.title for each in ranked if each.must_know] == [
        "Quake hits",
        "Ferry",
        "Rate",
    ]
    assert [each.held_back for each in ranked if each.dossier.title == "Quake cost"] == [
        "same_event"
    ]


@pytest.mark.parametrize(("importance", "first"), [(SLIGHT, "Ferry"), (0.7, "Quake")])
def test_coverage_of_a_reported_story_counts_only_as_far_as_its_change_does(importance, first):
    told = dossier("Quake", 12, ChangeType.UPDATE)
    change = LedgerEntry.model_construct(
        change_type=ChangeType.UPDATE, item_id=told.items[0].id, importance=importance
    )
    yesterday = Reported(date=datetime.date(2031, 3, 1), title="Quake")
    told = replace(told, changes=[change], last_reported=yesterday)
    assert rank([told, dossier("Ferry", 3)])[0].dossier.title == first


def test_a_recurring_column_is_held_back():
    columns = {ranking.column_of("p0.example", "Night Sky: what to see on Monday")}
    assert [
        each.held_back
        for each in rank([dossier("Night Sky: the moon meets Mars")], columns=columns)
    ] == ["round_up"]


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Save $270 on this graphics card", "shopping"),
        ("The 12 best laptops of 2031", "shopping"),
        ("This week in security", "round_up"),
        ("Warehouse workers strike on Black Friday", None),
        ("Halcyon closes $2 billion deal for Brightloom", None),
    ],
)
def test_filler_is_told_from_news(title, kind):
    assert standing.filler_kind(make_item(title)) == kind


@pytest.mark.parametrize(
    ("entries", "first", "expected"),
    [
        ("NEW REVERSAL", True, "NEW"),
        ("RUMOR UPDATE", True, "RUMOR"),
        ("RUMOR CONFIRMATION", True, "NEW"),
        ("UPDATE RESOLUTION REVERSAL ESCALATION", False, "REVERSAL"),
        ("RUMOR ESCALATION CONFIRMATION", False, "CONFIRMATION"),
        ("NEW", False, "UPDATE"),
        ("NO_MATERIAL_CHANGE", False, "NO_MATERIAL_CHANGE"),
    ],
)
def test_a_storys_type_follows_from_its_entries(entries, first, expected):
    assert story_type(map(ChangeType, entries.split()), first_edition=first) == expected
