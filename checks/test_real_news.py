"""The whole pipeline with its default settings, on real news."""

import json
import re
import subprocess
import sys

import httpx
import pytest

from signalforge_editor.local import drafting
from signalforge_lab import events
from signalforge_lab.corpus import Corpus
from signalforge_shared.rules import claims
from signalforge_shared.text import statements
from tests.support.agreement import assert_cards_agree
from tests.support.materials import evidence_of


def test_a_week_gives_seven_briefs_in_which_the_crisis_is_one_story(home, reference):
    file = reference / "corpora/week-tech.jsonl"
    home.configure()
    home.output("replay", file, "--lineage", "week")
    briefs, decisions = home.export("briefs", "week"), home.export("decisions", "week")
    assert len(briefs) == 7 and not any(brief["degraded"] for brief in briefs)
    sent = [json.loads(line)["id"] for line in file.read_bytes().splitlines()]
    assert sorted(each["external_id"] for each in decisions) == sorted(sent)
    crisis = briefs[0]["stories"][0]
    assert "Altman" in crisis["title"]
    told = {
        brief["date"][-2:]: story
        for brief in briefs
        for story in brief["stories"]
        if story["story_id"] == crisis["story_id"]
    }
    assert len(told) >= 4
    said = {
        day: " ".join(c["quote"] for c in (s["headline"], *s["claims"])) for day, s in told.items()
    }
    assert "Microsoft" in said["20"] and re.search("threaten", said["20"], re.IGNORECASE)
    assert re.search("return|reinstate|back", told["22"]["title"], re.IGNORECASE)
    titles = [story["title"] for brief in briefs for story in brief["stories"]]
    assert not [title for title in titles if re.search(r"Black Friday.*deal", title, re.IGNORECASE)]
    with (
        home.up() as address,
        httpx.Client(base_url=f"{address}/api/v1", params={"lineage": "week"}) as api,
    ):
        coverage = assert_cards_agree(api, operator=True)
        home.configure("[reader]\noperator_pages = false")
        assert assert_cards_agree(api, operator=False) == coverage


def test_eval_agrees_with_the_reference_scorer(home, reference):
    file = reference / "corpora/look-alikes.jsonl"
    home.configure()
    done = home.call("eval", file, "--json", "--keep")
    lineage = re.search(r"scratch-\w+", done.stderr)[0]
    decided = home.write_lines("decided.jsonl", home.export("decisions", lineage))
    command = [sys.executable, reference / "score.py", file, decided]
    theirs = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert f"{json.loads(done.stdout)['f1']:.3f}" in theirs


def test_a_week_left_out_of_training_scores_well_and_as_the_reference_scorer_says(home, reference):
    week = reference / "corpora/weeks/tech-2023-10-09.jsonl"
    home.configure()
    done = home.call("eval", week, "--events", week.with_suffix(".events.txt"), "--json", "--keep")
    briefs = home.output("export", "briefs", "--lineage", re.search(r"scratch-\w+", done.stderr)[0])
    command = [sys.executable, reference / "score_briefs.py", week]
    theirs = subprocess.run(
        command, input=briefs, capture_output=True, text=True, check=True
    ).stdout
    ours = json.loads(done.stdout)
    for name, figure in map(str.split, theirs.split(",")):
        assert f"{ours[name]:.2f}" == figure, name
    # These only catch a collapse: this week scores about 0.6 on both, among the lowest of the four.
    assert ours["worth_reading"] > 0.5 and ours["majors_told"] > 0.5 and ours["stories_a_day"] > 8


@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", ["week-tech", "days-zh"])
def test_under_one_percent_of_true_sentences_are_rejected(reference, name):
    """Each sentence is cited as it stands, with its own item's facts in place of its numbers."""
    verdicts = []
    for edition in Corpus.read(reference / f"corpora/{name}.jsonl").editions():
        for item in edition:
            evidence = evidence_of([item])
            for span in statements.in_wording(item.wording.raw)[:6]:
                claim = drafting.extract("happened", item, span, evidence)
                verdicts.append(bool(claims.check(claim, "s0", evidence)))
    print(f"{name}: {sum(verdicts)} of {len(verdicts)} sentences rejected")
    assert len(verdicts) > 1000 and sum(verdicts) < len(verdicts) / 100


def test_an_interest_in_security_brings_in_the_weeks_exploited_flaws(home, reference):
    home.configure('[[interests]]\ntopic = "security"\nweight = 1')
    week = reference / "corpora/weeks/tech-2023-10-09.jsonl"
    home.output("replay", week, "--lineage", "week")
    external_ids = {each["item_id"]: each["external_id"] for each in home.export("items", "week")}
    cited = {
        external_ids[claim["item_id"]]
        for brief in home.export("briefs", "week")
        for story in brief["stories"]
        for claim in (story["headline"], *story["claims"])
    }
    labelled = events.read(week.with_suffix(".events.txt"))
    for opening in ("Citrix patches", "Apple backports", "curl 8.4.0"):
        (event,) = [each for each in labelled if each.text.startswith(opening)]
        assert cited & set(event.reports), event.text
