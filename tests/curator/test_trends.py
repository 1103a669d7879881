import datetime

import pytest

from signalforge_curator.selecting import themes, trends
from signalforge_curator.selecting.trends import Recent, Theme
from tests.support.curating import known_of
from tests.support.items import make_item


def story(number, day, publisher="a", *, title="", fresh=False, consequence=0.5):
    item = make_item(title or f"Story {number}", publisher=f"{number}.example")
    date = datetime.date(2031, 3, day)
    return Recent(
        f"s{number}", item.id, item.title.raw, "", date, frozenset([publisher]), consequence, fresh
    )


THREE = [story(1, 1), story(2, 1, "b"), story(3, 2, fresh=True)]
SODIUM = [
    "Tornby brewery stores solar power in sodium batteries",
    "Skarv Line orders sodium batteries for island routes",
    "Oxmoor data centre picks sodium batteries",
    "Hillside farms pool sodium batteries to ride out blackouts",
]


def advance(earlier, found, days=1):
    return trends.advance(earlier, found, survivors={}, days_passed=days, edition_id=1)


def labels(titles, days=(6, 6, 7, 7), consequence=0.5):
    """Of the themes in these headlines, among a week of other news."""
    recent = [story(100 + n, 1 + n % 7) for n in range(70)]
    recent += [
        story(n, day, f"p{n}", title=title, consequence=consequence)
        for n, (title, day) in enumerate(zip(titles, days, strict=True))
    ]
    items = [make_item(each.title, id=each.item_id) for each in recent]
    return [theme.label for theme in themes.find(recent, known_of(items), floor=0.35)]


def test_a_rising_phrase_in_separate_news_is_a_theme():
    assert labels(SODIUM) == ["Sodium batteries"]


def test_a_steady_phrase_is_none_and_nor_is_one_in_news_that_does_not_matter():
    assert labels(SODIUM, days=(1, 3, 5, 7)) == labels(SODIUM, consequence=0.02) == []


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("large language models", ["Large language models"]), ("Vexor Prime", [])],
)
def test_a_theme_is_named_once_by_its_whole_phrase_and_never_by_a_name(phrase, expected):
    assert labels([title.replace("sodium batteries", phrase) for title in SODIUM]) == expected


def test_news_of_one_subject_is_no_theme():
    assert labels([f"Halcyon and {title}" for title in SODIUM]) == []


def test_a_trend_needs_three_stories_two_days_and_two_publishers():
    assert trends.problem_with("Sodium", THREE) is None
    assert "3 stories" in trends.problem_with("Sodium", THREE[:2])
    assert "two different days" in trends.problem_with("Sodium", [*THREE[:2], story(3, 1)])
    assert "two publishers" in trends.problem_with(
        "Sodium", [story(1, 1), story(2, 1), story(3, 2)]
    )
    assert "no number" in trends.problem_with("Up 40%", THREE)


@pytest.mark.parametrize(
    "theme",
    [
        Theme("Salt cells", [*THREE, story(4, 3, fresh=True)]),
        Theme("Sodium cells", [story(7, 2), story(8, 2), story(4, 3, fresh=True)]),
    ],
)
def test_a_theme_with_a_trends_stories_or_its_name_continues_it(theme):
    (born,) = advance([], [Theme("Sodium", THREE)])
    (grown,) = advance([born], [theme])
    assert (grown.trend_id, grown.state, grown.strength) == (born.trend_id, "strengthening", 4)


def test_on_silence_it_fades_away_and_is_not_shown():
    current, states = advance([], [Theme("Sodium", THREE)]), []
    while current := advance(current, []):
        states.append(current[0].state)
        assert not trends.worth_showing(current)
    assert states == ["fading", "fading"]
