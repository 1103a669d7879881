"""Which developments are still to be told, and which report headlines one."""

import itertools

import pytest

from signalforge_curator.learned import weights
from signalforge_curator.selecting import developments, headlines, publishers
from signalforge_curator.selecting.developments import History
from signalforge_shared.domain.ledger import ChangeType
from tests.support.curating import EDITION, HISTORY, development, known_of, member
from tests.support.items import make_item

FIRST = make_item("Ferry strikes the pier at Port Ansel", publisher="harbour.example")
OWN_WORDS = make_item("Port Ansel pier is struck by a ferry", publisher="wire.example")
COPY = make_item(FIRST.title.raw, publisher="mirror.example")


def begun(editions_ago, *later, told_in=None):
    opening = member(FIRST, ChangeType.NEW, edition_id=EDITION - editions_ago, told_in=told_in)
    return development(opening, *(member(item, told_in=told_in) for item in later))


def test_a_development_is_told_once():
    assert begun(0).is_untold(None)
    assert not begun(1, OWN_WORDS, told_in=EDITION - 1).is_untold(EDITION - 1)


@pytest.mark.parametrize(
    ("editions_ago", "later", "untold"),
    [(1, OWN_WORDS, True), (3, OWN_WORDS, True), (4, OWN_WORDS, False), (1, COPY, False)],
)
def test_one_that_was_passed_over_returns_only_soon_and_with_a_new_publisher(
    editions_ago, later, untold
):
    assert begun(editions_ago, later).is_untold(None) == untold


def test_older_news_is_not_told_after_a_later_state_of_its_story():
    assert not begun(2, OWN_WORDS).is_untold(story_told_in=EDITION - 1)


def test_a_surge_of_coverage_brings_back_what_one_more_publisher_would_not():
    third = make_item("Harbour closed as ferry rams its berth", publisher="gazette.example")
    for editions_ago, story_told_in in ((6, None), (1, EDITION - 1)):
        assert not begun(editions_ago, OWN_WORDS).is_untold(story_told_in)
        assert begun(editions_ago, OWN_WORDS, third).is_untold(story_told_in)


def test_the_part_split_from_a_told_development_is_untold():
    assert begun(1, OWN_WORDS, told_in=EDITION - 1).is_untold(story_told_in=None)


def test_what_a_failed_edition_held_is_told_without_growing():
    history = History.of(EDITION, [(EDITION - 1, False), (EDITION - 2, True)])
    opening = member(FIRST, ChangeType.NEW, edition_id=EDITION - 1)
    assert history.follows_a_failure and development(opening, history=history).is_untold(None)


def test_a_development_that_the_user_split_counts_in_each_story():
    members = [member(FIRST, ChangeType.NEW), member(OWN_WORDS, ChangeType.NEW, story_id="other")]
    gathered = developments.gather(members, HISTORY)
    assert [(each.story_id, each.reports) for each in gathered] == [
        ("s", [FIRST]),
        ("other", [OWN_WORDS]),
    ]


def test_copies_and_aggregators_are_not_independent():
    shared = make_item("A ferry hit a pier", publisher="forum.example", aggregator=True)
    listed = publishers.independent([FIRST, COPY, shared, OWN_WORDS])
    assert listed == ["harbour.example", "wire.example"]


def test_the_clearest_report_headlines_whatever_the_order_of_arrival():
    teaser = make_item("What just happened at the harbour?", publisher="tabloid.example")
    foreign = make_item("渡輪撞上安瑟港碼頭", publisher="lian.example")
    chosen = set()
    for first, *later in itertools.permutations([teaser, foreign, FIRST, OWN_WORDS]):
        own = development(member(first, ChangeType.NEW), *map(member, later))
        known = known_of([first, *later])
        chosen.add(headlines.clearest(own, known, weights.shipped().clarity, "en").id)
    assert chosen in ({FIRST.id}, {OWN_WORDS.id})


def test_the_report_that_a_model_chose_stands():
    own = development(member(OWN_WORDS, ChangeType.NEW, judge="sonnet"), member(FIRST))
    known = known_of([OWN_WORDS, FIRST])
    assert headlines.clearest(own, known, weights.shipped().clarity, "en") == OWN_WORDS
