"""Whether every card of every brief says what its story page, the ranked list and search say."""

from collections import Counter

SAME = ("title", "change_type", "publishers")


def everything(api, path, **params):
    """The results of all pages."""
    results, page = [], {"next": None}
    while True:
        cursor = {"cursor": page["next"]} if page["next"] else {}
        page = api.get(path, params=params | cursor).raise_for_status().json()
        results += page["results"]
        if not page["next"]:
            return results


def said(row):
    return [row[key] for key in SAME]


def assert_cards_agree(api, *, operator):
    """Returns each told story's coverage, so that two modes can be compared."""
    coverage = {}
    for brief in everything(api, "/briefs"):
        date, edition = brief["date"], brief["edition"]
        ranked = everything(api, f"/briefs/{date}/stories", edition=edition) if operator else []
        for card in brief["stories"]:
            story = api.get(f"/stories/{card['story_id']}").json()
            coverage[card["story_id"]] = story["coverage"]
            _assert_page_agrees(story, card, date)
            results = api.get("/search", params={"q": card["title"][:200]}).json()["results"]
            (found,) = (each for each in results if each["story_id"] == story["story_id"])
            # A story that two briefs told under one headline is found as either of them.
            twins = [
                (day["date"], said(each))
                for day in story["timeline"]
                for each in day["reported"]
                if each["title"] == card["title"]
            ]
            assert found["in_brief"] and (found["told_on"], said(found)) in twins
            if operator:
                (row,) = (each for each in ranked if each["story_id"] == card["story_id"])
                assert said(row) == said(card) and row["in_brief"] and not row["held_back"]
    assert coverage
    return coverage


def _assert_page_agrees(story, card, date):
    (day,) = (each for each in story["timeline"] if each["date"] == date)
    assert card in day["reported"] and not day["held_back"]
    assert (day["change_type"], day["publishers"]) == (card["change_type"], card["publishers"])
    assert len(card["independent"]) in (0, card["publishers"])
    (headlined,) = (each for each in day["developments"] if each["said"] == card["headline"])
    assert headlined["told"] and headlined["change_type"] == card["change_type"]
    filed = Counter(
        source["item_id"]
        for each in story["timeline"]
        for development in each["developments"]
        for source in development["reports"] + development["comment"]
    )
    assert all(filed[source["item_id"]] == 1 for source in card["sources"])
