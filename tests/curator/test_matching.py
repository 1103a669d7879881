"""Matching and recording, with scorers that the test states."""

import random

import numpy as np
import pytest

from signalforge_curator.learned.weights import LinkWeights
from signalforge_curator.ledger import developments, verdicts
from signalforge_curator.ledger.decider import Decider
from signalforge_curator.matching import matches, scoring
from signalforge_curator.matching.matches import Place, Scorers
from signalforge_curator.understanding.appraisal import Kind
from signalforge_lab.training.graders import passing_on, provisional_types
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.domain.ledger import ChangeType
from tests.support.curating import appraised, known_of
from tests.support.items import make_item

TYPES = provisional_types()
CRASH = make_item("Ferry Skarv strikes the pier at Port Ansel")
RETOLD = make_item("Ferry Skarv strikes the pier at Port Ansel today", publisher="wire.example")
INQUIRY = make_item("Inquiry blames throttle of ferry Skarv at Port Ansel")
OTHER = make_item("Kestrel telescope returns its first images")


def above(likeness):
    return lambda pairs, _: (pairs.features["likeness"] > likeness).astype(float)


BY_LIKENESS = Scorers(same_development=above(0.8), same_story=above(0.2))


def match(known, scorers=BY_LIKENESS, apart=()):
    undecided = [row for row, place in enumerate(known.places) if not place]
    edges = known.index.neighbours(undecided, matches.NEIGHBOURS)
    settings = CuratorSettings()
    return matches.match(known.index, edges, known.places, undecided, scorers, settings, apart)


def decide(items, places=None, appraisals=None, before=()):
    """The type and the place of each item that had none."""
    places = places or {}
    known = known_of(items, places, appraisals)
    waiting = {item.id: item for item in items if item.id not in places}
    decider = Decider(known, waiting, TYPES)
    decisions = [d for m in match(known) for d in decider.story(m, before if m.earlier else [])]
    newest = {place.story_id: place.development_id for place in places.values()}
    valid, refusals = verdicts.check(decisions, waiting, {s: s for s in newest}, {})
    assert not refusals
    placed = developments.places(valid, places, newest)
    return {v.item.id: (v.finding.change_type, placed[v.item.id]) for v in valid}


def test_reports_make_a_development_and_developments_a_story():
    found = match(known_of([CRASH, RETOLD, INQUIRY, OTHER]))
    shape = sorted([each.rows for each in story.developments] for story in found)
    assert shape == [[[0, 1], [2]], [[3]]]


def test_a_retelling_joins_its_own_development_and_not_the_latest():
    places = {CRASH.id: Place("s", "crash"), INQUIRY.id: Place("s", "inquiry")}
    decided = decide([CRASH, INQUIRY, RETOLD], places, before=[ChangeType.NEW, ChangeType.UPDATE])
    assert decided == {RETOLD.id: (ChangeType.NO_MATERIAL_CHANGE, Place("s", "crash"))}


def test_comment_is_only_about_a_development():
    decided = decide([INQUIRY, CRASH], appraisals={INQUIRY.id: appraised(Kind.COMMENT)})
    (_, crash), (change, comment) = decided[CRASH.id], decided[INQUIRY.id]
    assert change == ChangeType.NO_MATERIAL_CHANGE
    assert comment == Place(crash.story_id, crash.development_id, reports=False)


@pytest.mark.parametrize(("begun", "expected"), [(True, "REVERSAL"), (False, "NEW")])
def test_only_a_story_that_has_begun_can_turn(begun, expected):
    items, places = ([CRASH, INQUIRY], {CRASH.id: Place("s", "d")}) if begun else ([INQUIRY], {})
    decided = decide(items, places, {INQUIRY.id: appraised(ChangeType.REVERSAL)}, [ChangeType.NEW])
    assert decided[INQUIRY.id][0] == expected


@pytest.mark.parametrize(("apart", "earlier"), [((), 2), ([frozenset("ab")], 1)])
def test_an_item_bridges_two_stories_unless_the_user_has_parted_them(apart, earlier):
    places = {CRASH.id: Place("a", "da"), INQUIRY.id: Place("b", "db")}
    (story,) = match(known_of([CRASH, INQUIRY, RETOLD], places), apart=apart)
    assert len(story.earlier) == earlier


def test_wordings_with_many_copies_each_still_meet():
    items = [
        make_item(f"Ferry Skarv {verb} the pier at Port Ansel", publisher=f"p{n}.example")
        for verb in ("strikes", "rams", "hits")
        for n in range(2 * matches.NEIGHBOURS)
    ]
    assert len(match(known_of(items))) == 1


def constant(log_odds):
    network = passing_on("gap").model_copy(update={"output_bias": log_odds})
    return LinkWeights(with_meaning=network, words_only=network)


def test_a_shared_identifier_ties_a_story_whatever_the_network_says():
    items = [
        make_item("Gateway patched", "See CVE-2031-1234."),
        make_item("Exploit: cve‑2031‑1234"),
    ]
    (story,) = match(known_of(items), scoring.scorers(constant(-9), constant(-9)))
    assert len(story.developments) == 2


def test_two_flaws_are_never_one_development():
    items = [make_item(f"Gateway flaw CVE-2031-{number} is patched") for number in (1111, 2222)]
    (story,) = match(known_of(items), scoring.scorers(constant(9), constant(9)))
    assert len(story.developments) == 2


@pytest.mark.parametrize(
    "title", ["org/{} v2.4.0 is released", "{} release notes: 2.4.0", "Updates for {}: 2.4.0"]
)
def test_two_projects_releases_are_two_stories(title):
    items = [make_item(title.format(name), firsthand=True) for name in ("quillbase", "pixelpress")]
    assert len(match(known_of(items), scoring.scorers(constant(9), constant(9)))) == 2


def test_two_releases_of_one_project_are_two_developments():
    items = [make_item(f"Quillbase 1.2.{n} is released", firsthand=True) for n in (3, 4)]
    (story,) = match(known_of(items), scoring.scorers(constant(9), constant(9)))
    assert len(story.developments) == 2


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Veldmark earthquake kills 47 people", "UPDATE"),
        ("12 people die as a tremor shakes Veldmark", "NO_MATERIAL_CHANGE"),
    ],
)
def test_an_edit_is_news_for_a_new_figure_and_not_for_new_words(title, expected):
    first = make_item("Veldmark earthquake kills 12 people")
    edit = make_item(title, id=first.id, version=2)
    decider = Decider(known_of([first, edit], {first.id: Place("s", "d")}), {}, TYPES)
    assert decider.continuation(edit, "s", [ChangeType.NEW]).finding.change_type == expected


@pytest.mark.parametrize("seed", range(10))
def test_whatever_the_scores_each_item_is_matched_once(seed):
    chance, scores = random.Random(seed), np.random.default_rng(seed)
    vocabulary = [
        "ferry",
        "pier",
        "quake",
        "coast",
        "strike",
        "union",
        "patch",
        "flaw",
        "rocket",
        "orbit",
    ]
    items = [
        make_item(" ".join(chance.sample(vocabulary, 4)), publisher=f"p{n}.example")
        for n in range(60)
    ]
    places = {item.id: Place(f"s{n % 4}", f"d{n % 8}") for n, item in enumerate(items[:20])}

    def at_random(pairs, _):
        return scores.random(len(pairs.first)) ** 4

    found = match(known_of(items, places), Scorers(at_random, at_random))
    rows = [row for story in found for each in story.developments for row in each.rows]
    assert sorted(rows) == list(range(20, 60))
    for story in found:
        assert all(d.earlier.story_id in story.earlier for d in story.developments if d.earlier)
