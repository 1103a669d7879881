"""What the user's settings and feedback do to a brief."""

import dataclasses
import random

import numpy as np
import pytest

from signalforge_curator.matching.index import Index
from signalforge_curator.selecting import reads, taste, topics
from signalforge_curator.selecting.audience import Audience, Origin
from signalforge_curator.understanding import profiles
from signalforge_curator.understanding.appraisal import Kind
from signalforge_shared.config.brief import BriefSettings
from signalforge_shared.config.settings import Interest
from tests.support.curating import appraised, graded, held_back, known_of, rank
from tests.support.items import make_item

FERRY = Interest(topic="ferry", weight=1)


def placed(ranked):
    return [each.story_id for each in ranked if each.has_a_place]


def test_an_interest_outweighs_consequence_and_coverage():
    interests = [Interest(topic="patch", weight=1), Interest(topic="gadget", weight=-0.8)]
    ranked = rank([graded("Gadget", 0.95, major=0.5), graded("Patch", 0.2)], interests=interests)
    assert placed(ranked) == ["Patch", "Gadget"]


@pytest.mark.parametrize(("floor", "outcome"), [(0.35, "minor"), (0.05, None)])
def test_a_dislike_keeps_slight_news_out_only_on_a_busy_watchlist(floor, outcome):
    ranked = rank([graded("Ferry", 0.4)], floor, interests=[Interest(topic="ferry", weight=-1)])
    assert held_back(ranked) == {"Ferry": outcome}


def test_an_interest_matches_by_meaning_and_lifts_comment_less_than_news():
    news, comment = graded("Boat sinks", 0.05), graded("On boats", 0.05, kind=Kind.COMMENT)
    nearness = {"ferry": {news.headline.id: 0.9, comment.headline.id: 0.9}}
    ranked = rank([news, comment, graded("Other", 0.05)], interests=[FERRY], nearness=nearness)
    assert placed(ranked) == ["Boat sinks"]


def test_a_major_story_keeps_its_place_among_many_that_match_interests():
    niche = [graded(f"Ferry news {chr(97 + n)}", 0.5) for n in range(20)]
    assert "Quake" in placed(rank([*niche, graded("Quake", 0.7)], interests=[FERRY]))


def test_always_brings_in_and_never_keeps_out_and_wins():
    day = [graded("Curl tweak", 0.001), graded("Curl meets Mogul", 0.9), graded("Curling", 0.01)]
    day.append(graded("Curl book on sale", 0.001, kind=Kind.DEAL))
    ranked = rank(day, brief=BriefSettings(always=["curl"], never=["mogul"]))
    assert placed(ranked) == ["Curl tweak"]
    assert held_back(ranked)["Curl meets Mogul"] == "never"


def test_a_section_has_its_places_and_no_more():
    local = [graded(f"Parish {n}", 0.2 - n / 100) for n in range(3)]
    origins = {each.headline.id: Origin(folder="Local/Parish") for each in local}
    brief = BriefSettings(
        max_stories=5, sections=[{"name": "Near", "folders": ["local"], "max_stories": 2}]
    )
    world = [graded(f"World {n}", 0.9 - n / 100) for n in range(5)]
    ranked = rank([*local, *world], brief=brief, origins=origins)
    assert placed(ranked) == ["World 0", "World 1", "World 2", "Parish 0", "Parish 1"]
    assert [each.section for each in ranked[:5]] == [None] * 3 + ["Near"] * 2
    assert held_back(ranked)["Parish 2"] == "section_full"


def test_a_sources_weight_and_a_followed_topic_lift_a_story():
    day = [graded(title, 0.1) for title in ("Blog post", "Llama.cpp gains speed", "Other")]
    origins = {day[0].headline.id: Origin(weight=1)}
    ranked = rank(day, origins=origins, followed_topics=["llama.cpp"])
    assert placed(ranked) == ["Llama.cpp gains speed", "Blog post"]
    assert [each.reasons[1].code for each in ranked[:2]] == ["followed_topic", "source"]


@pytest.mark.parametrize("seed", range(40))
def test_the_cut_off_tells_who_got_in_and_no_length_is_exceeded(seed):
    chance = random.Random(seed)
    day = [
        graded(f"{chance.choice(('Ferry', 'Quake', 'Opera', 'Vote'))} {n}", chance.random())
        for n in range(chance.randint(1, 30))
    ]
    most, length = chance.randint(1, 15), chance.randint(1, 4)
    sections = [{"name": "Opera", "max_stories": length}]
    interests = [Interest(topic="ferry", weight=chance.uniform(-1, 1))]
    ranked = rank(
        day, brief=BriefSettings(max_stories=most, sections=sections), interests=interests
    )
    assert len(ranked) == len(day) and len(placed(ranked)) <= most
    assert sum(each.section == "Opera" and each.has_a_place for each in ranked) <= length
    for each in ranked:
        if each.cut_off is not None and each.score != each.cut_off:
            assert each.has_a_place == (each.score > each.cut_off)


def about(subject, number, publisher=None):
    """An item whose embedding lies near one of a few subjects."""
    embedding = np.random.default_rng([subject, number]).normal(0, 0.07, 200).astype(np.float32)
    embedding[subject] += 1
    item = make_item(f"w{subject}x{number}", publisher=publisher or f"p{number % 7}.example")
    return dataclasses.replace(profiles.of(item), embedding=embedding / np.linalg.norm(embedding))


@pytest.fixture(scope="module")
def day():
    return Index([about(subject, number) for subject in range(10) for number in range(10)])


def test_one_tap_moves_like_items_and_more_taps_move_them_further(day):
    def mean_points(examples, subject):
        points = taste.points(day, examples)
        return np.mean([points[each.item_id] for each in day.profiles[subject * 10 :][:10]])

    one = [(about(0, 50), True), (about(1, 50), False)]
    many = [(about(0, number), True) for number in range(50, 70)]
    assert mean_points(many, 0) > mean_points(one, 0) > 0.3
    assert mean_points(one, 1) < -0.3
    assert abs(mean_points(one, 2)) < 0.1


def test_a_topic_takes_its_own_items_and_those_of_a_specialist(day):
    specialist = [
        about(subject, 20 + n, "niche.example") for n, subject in enumerate([0] * 9 + [11])
    ]
    index = Index([*day.profiles, *specialist])
    sure = {i for i, near in topics.nearness(index, about(0, 99).embedding).items() if near > 0.5}
    assert sure == {each.item_id for each in (*day.profiles[:10], *specialist)}


def test_reads_suit_the_reader_and_repeat_no_story():
    told = graded("Told news", 0.9)
    titles = ("Good essay", "Better essay", "Its twin", "Dull essay", "Good deal", "Mogul essay")
    items = [told.headline, *(make_item(t, publisher=f"{n}.example") for n, t in enumerate(titles))]
    stories = ["Told news", "a", "b", "b", "c", "d", "e"]
    audience = Audience(
        brief=BriefSettings(reads=5, never=["mogul"]),
        taste={item.id: points for item, points in zip(items, (3, 1, 3, 2, 0, 3, 3), strict=True)},
    )
    known = known_of(items, appraisals={items[5].id: appraised(Kind.DEAL)})
    arrivals = list(map(reads.Arrival, items, stories))
    chosen = reads.choose(arrivals, rank([told]), known, audience, weights=None)
    assert [each.title.raw for each in chosen] == ["Better essay", "Good essay"]


def test_a_title_that_says_nothing_is_no_read():
    items = [make_item(title) for title in ("More »", "Rethinking queues")]
    audience = Audience(taste={item.id: 3 for item in items})
    arrivals = [reads.Arrival(item, None) for item in items]
    chosen = reads.choose(arrivals, [], known_of(items), audience, weights=None)
    assert [each.title.raw for each in chosen] == ["Rethinking queues"]


@pytest.mark.parametrize(("kind", "is_read"), [(Kind.GUIDE, True), (Kind.REPORT, False)])
def test_of_a_told_story_only_what_is_no_report_may_be_read(kind, is_read):
    item = make_item("Rethinking queues")
    audience = Audience(taste={item.id: 3}, told={"s": 1})
    known = known_of([item], appraisals={item.id: appraised(kind)})
    assert bool(reads.choose([reads.Arrival(item, "s")], [], known, audience, None)) == is_read
