"""Every page says the same of a story."""

import pytest

from tests.reader.conftest import PUBLISHERS_OF_THE_QUAKE
from tests.support.agreement import assert_cards_agree, everything


@pytest.mark.parametrize("lineage", ["demo", "busy"])
def test_every_card_agrees_with_the_other_pages_in_both_modes(reader_of, configure, lineage):
    api = reader_of(lineage)
    coverage = assert_cards_agree(api, operator=True)
    configure(allowed_hosts=["news.example"])
    assert assert_cards_agree(api, operator=False) == coverage


def test_a_public_story_counts_all_items_and_names_only_the_published(reader_of, configure):
    api = reader_of("busy")
    configure(allowed_hosts=["news.example"])
    card = api.get("/briefs/2031-03-01").json()["stories"][0]
    story = api.get(f"/stories/{card['story_id']}")
    assert len(card["sources"]) < card["publishers"] == PUBLISHERS_OF_THE_QUAKE
    assert [each["items"] for each in story.json()["coverage"]] == [PUBLISHERS_OF_THE_QUAKE, 1]
    assert "weekly.example" not in story.text


def test_a_story_that_was_held_back_agrees_with_its_ranked_row(reader_of):
    api = reader_of("demo")
    rows = [row for row in everything(api, "/briefs/2025-03-05/stories") if not row["in_brief"]]
    assert rows
    for row in rows:
        day = api.get(f"/stories/{row['story_id']}").json()["timeline"][-1]
        assert day["held_back"] == (row["held_back"] or "rank")
        assert all(day[key] == row[key] for key in ("rank", "change_type", "publishers"))


def test_the_ranked_list_is_filtered_by_words_and_by_outcome(reader_of):
    api, path = reader_of("busy"), "/briefs/2031-03-01/stories"
    rows, outcomes = everything(api, path), api.get(path).json()["outcomes"]
    assert sum(outcomes.values()) == len(rows) and len(outcomes) > 1
    for outcome, count in outcomes.items():
        assert len(everything(api, path, outcome=outcome)) == count
    (found,) = everything(api, path, q="SONG mccart")
    assert "McCartney" in found["title"]
