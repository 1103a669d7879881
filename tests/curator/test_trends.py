import datetime

from signalforge_curator.closing import trends
from signalforge_curator.closing.trends import Recent, Theme


def story(number, day, publisher="a", **fields):
    return Recent(
        f"s{number}", f"Story {number}", "", datetime.date(2031, 3, day), {publisher}, **fields
    )


THREE = [story(1, 1), story(2, 1, "b"), story(3, 2)]


def advance(earlier, themes, fresh, days=1):
    return trends.advance(
        earlier, themes, survivors={}, fresh=fresh, days_passed=days, edition_id=1
    )


def test_a_trend_needs_three_small_stories_two_days_and_two_publishers():
    led = Recent("s3", "", "", THREE[2].date, {"a", "b"}, led=True)
    assert trends.problem_with("Sodium", THREE) is None
    assert "3 stories" in trends.problem_with("Sodium", [*THREE[:2], led])
    assert "two different days" in trends.problem_with("Sodium", [*THREE[:2], story(3, 1)])
    assert "two publishers" in trends.problem_with(
        "Sodium", [story(1, 1), story(2, 1), story(3, 2)]
    )
    assert "no number" in trends.problem_with("Up 40%", THREE)


def test_identity_is_the_story_set_and_never_the_label():
    (born,) = advance([], [Theme("Sodium", THREE)], {"s3"})
    renamed, namesake = (
        Theme("Salt cells", [*THREE, story(4, 3)]),
        Theme("Sodium", [story(n, 3) for n in (7, 8, 9)]),
    )
    grown, other = advance([born], [renamed, namesake], {"s4", "s9"})
    assert (grown.trend_id, grown.state, grown.strength, grown.days) == (
        born.trend_id,
        "strengthening",
        4,
        3,
    )
    assert (other.state, other.trend_id != born.trend_id) == ("emerging", True)


def test_it_strengthens_only_on_new_stories_and_fades_away_on_silence():
    standing, states = advance([], [Theme("Sodium", THREE)], {"s3"}), []
    while standing := advance(standing, [Theme("Sodium", THREE)], set()):
        states.append(standing[0].state)
    assert states == ["fading", "fading"]
