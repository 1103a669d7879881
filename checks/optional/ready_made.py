"""The specs that tune SignalForge itself, on the invented file."""

import json

import pytest

from signalforge_lab.presets import projects
from signalforge_lab.stand_ins import messages
from signalforge_shared.errors import BadInputError
from tests.support.pipeline import WORDS_ONLY, line
from tests.support.tuning import limited

MARK = "Be bold."


def prepared(home, name, labels=None):
    """The ready-made spec, limited to one trial."""
    return limited(projects.prepare(home.home, name, labels, within_day=False), 1)


@pytest.mark.parametrize("name", ["local-judge", "search"])
def test_a_spec_that_needs_no_model_measures_and_leaves_no_lineage(home, name):
    result = json.loads(home.output("tune", "run", prepared(home, name), "--json"))
    assert 0.5 < result["baseline"] <= 1
    assert [trial["status"] for trial in result["trials"]] != ["crash"]
    assert "scratch" not in home.output("lineage", "list")


def test_a_better_grade_with_invented_references_is_thrown_out(home, server):
    def model(request):
        tools = {tool["name"] for tool in request.json["tools"]}
        if "finish_proposal" in tools:
            rewrite = ("write_artifact", {"file": "style.md", "content": MARK})
            return messages.reply(rewrite, ("finish_proposal", {"description": "Bolder"}))
        if "submit_grade" in tools:
            return messages.reply(("submit_grade", {"reason": "Fine", "grade": 90 if bold else 60}))
        brief = messages.brief_for(request)
        if MARK in json.dumps(request.json["system"]):
            bold.append(request)
            brief["stories"][0]["claims"][0]["quote"] = "Words that no source has ever printed."
        return messages.reply(("submit_brief", brief))

    bold = []
    server.routes["*"] = model
    home.variables["KEY"] = "dummy"
    home.configure(
        f'{WORDS_ONLY}[[models]]\nmodel = "m"\nbase_url = "{server.url}"\napi_key_env = "KEY"'
    )
    labels = home.write_lines(
        "day.jsonl", [line(1, "harbour", "Ferry strikes the pier at Port Ansel")]
    )
    with home.up():
        spec = prepared(home, "editor-policy", labels)
        result = json.loads(home.output("tune", "run", spec, "--json"))
    assert (result["baseline"], result["kept"], bool(bold)) == (60, 0, True)
    assert "guard" in json.dumps(result["trials"])


def test_the_curators_policy_is_measured_with_the_proposed_wording(home, server):
    def model(request):
        if "finish_proposal" in {tool["name"] for tool in request.json["tools"]}:
            rewrite = ("write_artifact", {"file": "events.md", "content": MARK})
            return messages.reply(rewrite, ("finish_proposal", {"description": "Bolder"}))
        return messages.competent(request)

    server.routes["*"] = model
    home.variables["KEY"] = "dummy"
    home.configure(
        f'{WORDS_ONLY}[[models]]\nmodel = "m"\nbase_url = "{server.url}"\napi_key_env = "KEY"'
    )
    with home.up():
        result = json.loads(home.output("tune", "run", prepared(home, "curator-policy"), "--json"))
    assert 0 < result["baseline"] <= 1
    assert [trial["status"] for trial in result["trials"]] == ["discard"]
    curated = [
        json.dumps(each.json["system"]) for each in server.requests if messages.is_curator(each)
    ]
    assert {MARK in system for system in curated} == {False, True}


def test_too_little_feedback_is_said_so(home):
    done = home.call("tune", "run", "interests")
    assert (done.returncode, "too little feedback" in done.stderr) == (2, True)


def test_feedback_proposes_interest_weights_for_the_user_to_accept(home):
    verdicts = [
        {
            "story_id": f"s{n}",
            "verdict": verdict,
            "title": f"A day with {name}",
            "text": "",
            "publishers": 1,
        }
        for n, (verdict, name) in enumerate([("useful", "Skarv"), ("not_useful", "Halcyon")] * 15)
    ]
    feedback = list(map(json.dumps, verdicts))
    spec = projects.prepare(home.home, "interests", None, within_day=False, feedback=feedback)
    limited(spec, 8)
    home.output("tune", "run", spec)
    assert not home.home.settings().interests
    home.output("tune", "accept", "interests")
    weights = {each.topic: each.weight for each in home.home.settings().interests}
    assert weights.get("Skarv", 0) > weights.get("Halcyon", 0)


def test_the_brief_needs_a_second_week_to_hold_out_and_the_events_of_each(home):
    weeks = [home.write_lines(f"{n}.jsonl", [line(n, "harbour", "A ferry")]) for n in (1, 2)]
    with pytest.raises(BadInputError, match="two different weeks"):
        projects.prepare_brief(home.home, [weeks[0], weeks[0]])
    with pytest.raises(BadInputError, match="must lie beside it"):
        projects.prepare_brief(home.home, weeks)
