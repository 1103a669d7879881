"""The curator's pure steps on invented items, with appraisals that the test states."""

import dataclasses
import datetime

import numpy as np

from signalforge_curator.matching.index import Index
from signalforge_curator.matching.known import Known
from signalforge_curator.selecting import places, ranking
from signalforge_curator.selecting.audience import Audience
from signalforge_curator.selecting.developments import Development, History, Member
from signalforge_curator.selecting.grading import Graded
from signalforge_curator.understanding import appraisal, profiles
from signalforge_curator.understanding.appraisal import COLUMNS, Kind
from signalforge_shared.domain.ledger import ChangeType, LedgerEntry
from tests.support.items import NOON, make_item

EDITION = 10
FLOOR = 0.35
HISTORY = History.of(EDITION, [(number, True) for number in range(EDITION - 1, 0, -1)])


def appraised(*columns):
    """An appraisal that is sure of these columns. By default it is of a new report."""
    logits = np.zeros(len(COLUMNS), np.float32)
    logits[[COLUMNS.index(Kind.REPORT), COLUMNS.index(ChangeType.NEW)]] = 6
    logits[[COLUMNS.index(each) for each in columns]] = 12
    return appraisal.from_logits(logits)


def known_of(items, places=None, appraisals=None):
    """`places` and `appraisals` are by item id. A place is that of an item's first version."""
    made = [
        dataclasses.replace(profiles.of(i), appraisal=(appraisals or {}).get(i.id, appraised()))
        for i in items
    ]
    placed = [(places or {}).get(i.id) if i.version == 1 else None for i in items]
    return Known(Index(made), placed)


def member(item, change=ChangeType.NO_MATERIAL_CHANGE, *, told_in=None, reports=True, **fields):
    entry = {
        "id": 1,
        "story_id": "s",
        "edition_id": EDITION,
        "change_type": change,
        "what_is_new": item.title,
        "item_id": item.id,
        "version": 1,
        "quote": item.title,
        "importance": 0.5,
        "confidence": 1,
        "judge": "local",
    }
    return Member(LedgerEntry(**entry | fields), item, "d", reports, told_in)


def development(*members, history=HISTORY):
    return Development("d", members[0].entry.story_id, list(members), history)


def graded(title, consequence, *, story=None, change=ChangeType.NEW, hour=0, major=0.0, **fields):
    """One publisher's report, as the only one of its development."""
    kind = fields.pop("kind", Kind.REPORT)
    item = make_item(title, published=NOON + datetime.timedelta(hours=hour), **fields)
    own = development(member(item, change, story_id=story or title))
    return Graded(own, own.entry, item, kind, consequence, major)


def rank(developments, least=FLOOR, **audience):
    audience = Audience(**audience)
    return places.allot(ranking.rank(developments, audience, least), audience, least)


def held_back(ranked):
    return {each.story_id: each.held_back for each in ranked}
