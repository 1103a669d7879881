"""What a run's end offers: continuing it, accepting a trial, and its chart."""

import re
from xml.etree import ElementTree

import pytest

from signalforge_lab.stand_ins import messages, streams
from signalforge_lab.tuner import chart, decision, summary
from signalforge_shared.errors import BadInputError


def levels(*numbers):
    return [f"echo {number} > level.txt" for number in numbers]


def test_a_winner_that_loses_on_the_holdout_is_a_regression(tuned):
    tuned.propose(*levels(2))
    run = tuned.run(holdout="echo $((8 / $(cat level.txt)))")
    listed = summary.list_line(run)
    assert "regression" in listed and "8 → 4" in listed and "%" not in listed
    assert "tune accept" not in tuned.store.folder(run.id).report.read_text()
    with pytest.raises(BadInputError, match="regression"):
        decision.accept(tuned.store, run)
    assert tuned.read("level.txt") == "1\n"


def test_a_winner_that_crashes_on_the_holdout_is_taken_only_by_its_number(tuned):
    tuned.propose(*levels(2))
    run = tuned.run(holdout="grep 1 level.txt")
    assert "tune accept" not in tuned.store.folder(run.id).report.read_text()
    with pytest.raises(BadInputError, match="breaks the holdout"):
        decision.accept(tuned.store, run)
    decision.accept(tuned.store, run, 1)
    assert tuned.read("level.txt") == "2\n"


def test_any_trial_that_broke_no_rule_can_be_accepted(tuned):
    tuned.propose(*levels(3, 2, 99))
    run = tuned.run(guards=["test $(cat level.txt) -lt 50"])
    for number, said in {3: "failed a guard", 4: "no trial 4", 0: "no trial 0"}.items():
        with pytest.raises(BadInputError, match=said):
            decision.accept(tuned.store, run, number)
    decision.accept(tuned.store, run, 2)
    assert tuned.read("level.txt") == "2\n"
    assert "guards were never run" in " ".join(summary.cautions_on_accepting(run, 2))
    decision.accept(tuned.store, run)
    assert tuned.read("level.txt") == "3\n"


def test_more_patience_continues_a_run_after_unrelated_changes(tuned, tmp_path):
    peek = f"cat $(dirname $SIGNALFORGE_TUNE_RESULTS)/r* > {tmp_path}/seen; echo 3 > level.txt"
    tuned.propose(*levels(2, 0), peek)
    first = tuned.run(patience=1, holdout="echo $((7770 + $(cat level.txt)))")
    tuned.write({"README": "New"})
    second = tuned.run(patience=2)
    assert (first.best, second.id, second.best, second.holdout.best) == (2, first.id, 3, 7773)
    assert "held on the holdout" not in (tmp_path / "seen").read_text()
    assert tuned.run().id != first.id


def test_a_run_is_not_continued_once_its_winner_fails_a_guard(tuned):
    tuned.write({"check.sh": "test $(cat level.txt) -lt 9"})
    tuned.propose(*levels(5, 0, 2))
    first = tuned.run(patience=1, guards=["sh check.sh"])
    tuned.write({"check.sh": "test $(cat level.txt) -lt 4"})
    second = tuned.run(patience=3)
    assert (first.best, second.best, second.id == first.id) == (5, 2, False)


def test_patience_is_not_spent_on_a_searchs_random_start(tuned):
    tuned.write({"level.yaml": "level: 100\n"})
    run = tuned.run(
        artifacts=["level.yaml"],
        measure="cat level.yaml",
        metric="level",
        patience=1,
        proposer={"ranges": {"level": {"low": 0, "high": 99}}},
    )
    assert (len(run.trials), run.stopped) == (run.spec.proposer.random_trials + 1, "patience")


def test_a_model_proposes_over_the_openai_protocol_at_its_stated_price(tuned, server):
    edit = ("write_artifact", {"file": "level.txt", "content": "2"})
    reply = messages.reply(edit, ("finish_proposal", {"description": "Up"}), tokens=(1000, 100))
    server.routes["/v1/chat/completions"] = streams.streamed(reply)
    model = {"model": "m", "provider": "openai", "base_url": server.url}
    run = tuned.run(proposer=model | {"input_usd": 1000, "output_usd": 0}, max_cost_usd=0.5)
    assert (run.best, run.cost_usd, run.stopped) == (2, pytest.approx(1), "max_cost_usd")
    assert "cannot limit" not in " ".join(tuned.said)
    tuned.run(proposer=model)
    assert "max_cost_usd cannot limit it" in " ".join(tuned.said)


def test_the_chart_draws_a_failed_trial_beyond_the_worst(tuned):
    tuned.write({"level.txt": "5\n"})
    tuned.propose(*levels(0, 9, 3))
    run = tuned.run(direction="min", guards=["test $(cat level.txt) != 0"], holdout="cat level.txt")
    drawn = ElementTree.fromstring(chart.draw_chart(run))
    (cross,) = (each for each in drawn.findall("{*}path") if each.get("stroke") == chart.RED)
    dots = [float(each.get("cy")) for each in drawn.findall("{*}circle")]
    assert float(re.match(r"M\S+ ([\d.]+)", cross.get("d"))[1]) < min(dots)
    words = list(drawn.itertext())
    assert "cat level.txt (lower is better)" in words and "Holdout: confirmed" in words
