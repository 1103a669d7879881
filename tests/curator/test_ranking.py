import random
from dataclasses import replace

import numpy as np
import pytest

from signalforge_curator.selecting import floor
from signalforge_curator.understanding.appraisal import Kind
from signalforge_shared.domain.ledger import ChangeType, as_the_reader_meets_it
from tests.support.curating import graded, held_back, rank


def test_what_is_under_the_floor_is_held_back_with_its_kind():
    ranked = rank(
        [
            graded("Flaw", 0.6),
            graded("Tweak", 0.2),
            graded("Sale", 0.01, kind=Kind.DEAL),
            graded("Digest", 0.01, kind=Kind.ROUND_UP),
        ]
    )
    expected = {"Flaw": None, "Tweak": "minor", "Sale": "shopping", "Digest": "round_up"}
    assert held_back(ranked) == expected


def test_a_kind_vetoes_nothing_that_matters():
    assert held_back(rank([graded("Breach", 0.8, kind=Kind.DEAL)])) == {"Breach": None}


def test_a_short_watchlist_shows_small_news_but_no_shopping():
    ranked = rank([graded("Tweak", 0.02), graded("Sale", 0.02, kind=Kind.DEAL)], least=0.001)
    assert held_back(ranked) == {"Tweak": None, "Sale": "shopping"}


def test_a_weak_day_has_one_must_know_and_a_strong_day_five():
    weak = rank([graded(f"Story {n}", 0.45) for n in range(8)])
    strong = rank([graded(f"Story {n}", 0.9, major=0.7) for n in range(8)])
    assert [sum(each.must_know for each in day) for day in (weak, strong)] == [1, 5]


@pytest.mark.parametrize(
    ("change", "consequence", "headline"),
    [
        (ChangeType.UPDATE, 0.85, "Later"),
        (ChangeType.UPDATE, 0.4, "First"),
        (ChangeType.REVERSAL, 0.4, "Later"),
        (ChangeType.REVERSAL, 0.1, "First"),
    ],
)
def test_the_latest_development_headlines_unless_it_is_a_detail(change, consequence, headline):
    first = graded("First", 0.9, story="s")
    later = graded("Later", consequence, story="s", change=change, hour=3)
    (story,) = rank([later, first], told={"s": 1})
    assert story.headlined.headline.title.raw == headline
    assert story.change_type == (change if headline == "Later" else ChangeType.UPDATE)


def test_a_last_turn_is_never_crowded_out():
    steps = [graded(f"Step {n}", 0.9, story="s", hour=n) for n in range(6)]
    denial = graded("Denial", 0.4, story="s", change=ChangeType.REVERSAL, hour=7)
    (story,) = rank([*steps, denial], told={"s": 1})
    assert (story.headlined, len(story.developments)) == (denial, 4)


def test_a_step_of_an_untold_rumour_is_still_a_rumour():
    rumour = graded("Talks", 0.6, story="s", change=ChangeType.RUMOR)
    (story,) = rank([rumour, graded("Price", 0.6, story="s", change=ChangeType.UPDATE, hour=1)])
    assert (story.headlined.headline.title.raw, story.change_type) == ("Price", "RUMOR")


def test_a_tracked_number_is_told_by_its_last_move_alone():
    moves = [graded(title, 0.5, story="s", series="price") for title in ("Up", "Down", "Flat")]
    moves = [replace(m, entry=m.entry.model_copy(update={"id": n})) for n, m in enumerate(moves)]
    (story,) = rank(moves)
    assert story.developments == moves[-1:]


@pytest.mark.parametrize(
    ("kind", "meaning", "listed"),
    [(Kind.REPORT, (0, 1), True), (Kind.COMMENT, (0, 1), False), (Kind.REPORT, (1, 0), False)],
)
def test_a_further_line_is_neither_comment_nor_the_headline_again(kind, meaning, listed):
    first = replace(graded("First", 0.9, story="s"), meaning=np.array([1, 0]))
    other = replace(graded("Other", 0.3, story="s", kind=kind), meaning=np.array(meaning))
    (story,) = rank([first, other])
    assert (other in story.developments) == listed


def test_the_order_of_developments_changes_nothing():
    chance = random.Random(0)
    developments = [
        graded(f"Item {n}", chance.choice((0.1, 0.5, 0.9)), story=f"s{n % 12}", hour=n)
        for n in range(40)
    ]

    def outcome():
        chance.shuffle(developments)
        return [(s.story_id, s.headlined.headline.id, s.held_back) for s in rank(developments)]

    assert outcome() == outcome() == outcome()


@pytest.mark.parametrize(
    ("change", "told_before", "expected"),
    [
        ("UPDATE", False, "NEW"),
        ("REVERSAL", False, "NEW"),
        ("RUMOR", False, "RUMOR"),
        ("REVERSAL", True, "REVERSAL"),
        ("NEW", True, "UPDATE"),
    ],
)
def test_a_type_is_as_the_reader_meets_it(change, told_before, expected):
    assert as_the_reader_meets_it(ChangeType(change), told_before=told_before) == expected


def test_the_floor_falls_for_a_short_watchlist_and_gives_only_so_much_for_a_thin_week():
    usual = floor.of(2800, 7, [0.9] * 200)
    thin, short = floor.of(2800, 7, [0.01] * 200), floor.of(70, 7, [0.9] * 20)
    assert usual / 3 < thin < usual
    assert short < usual / 100
