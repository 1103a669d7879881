"""Edits that each win too few cases. A case is won if the prompt names its rule."""

import pytest

from signalforge_lab.tuner import decision, pool, summary

SCORE = """
for rule in $1; do for case in 1 2; do
  grep -qx $rule prompt.txt && echo $rule$case 1 || echo $rule$case 0
done; done > $SIGNALFORGE_TUNE_CASES
awk '{ sum += $2 } END { print sum / NR }' $SIGNALFORGE_TUNE_CASES
"""


@pytest.fixture
def prompt(tuned):
    tuned.write({"prompt.txt": "start\n", "score.sh": SCORE})
    tuned.spec |= {"artifacts": ["prompt.txt"], "measure": "sh score.sh 'start a b c d e'"}
    return tuned


def test_small_wins_add_up_and_the_holdout_decides(prompt, tmp_path):
    steps = [f"echo {rule} >> prompt.txt" for rule in "abcd"]
    prompt.propose(*steps, "sed -i /start/d prompt.txt", f"cat > {tmp_path}/briefing")
    run = prompt.run(holdout="sh score.sh 'a b c'", patience=2)
    assert [summary.standing_of(each) for each in run.trials[:5]] == [
        *["pool"] * 3,
        "keep",
        "discard",
    ]
    assert (run.holdout.verdict, run.kept[0].includes) == ("confirmed", [1, 2, 3])
    briefing = (tmp_path / "briefing").read_text()
    assert "at least 9 of the 12 cases" in briefing
    assert "trial 4 won\n\n```\nd1\nd2" in briefing and "trial 5 lost\n\n```\nstart1" in briefing
    decision.accept(prompt.store, run)
    assert prompt.read("prompt.txt").split() == ["start", *"abcd"]


def test_rival_edits_are_merged_until_they_prove_themselves(prompt):
    prompt.propose(*(f"printf 'start\\n{rule}\\n' > prompt.txt" for rule in "abcde"))
    run = prompt.run()
    assert (run.best, run.best_trial, run.kept[0].includes) == (1, 5, [1, 2, 3, 4])


def test_wins_that_the_holdout_does_not_share_are_kept_only_on_request(prompt):
    prompt.propose("echo a >> prompt.txt")
    run = prompt.run(holdout="sh score.sh 'start x y'")
    assert not run.kept and "vanished" in " ".join(summary.findings(run))
    decision.accept(prompt.store, run, 1)
    assert prompt.read("prompt.txt") == "start\na\n"


def test_a_version_that_breaks_a_guard_never_joins(prompt):
    prompt.propose("echo a >> prompt.txt")
    assert not prompt.run(guards=["! grep -qx a prompt.txt"]).pool.candidates


def test_files_are_merged_one_by_one_and_a_deletion_conflicts_with_an_edit():
    base = {"a": b"1\n", "b": b"1\n"}
    merged = pool.merge(base, {"a": b"1\n", "c": b""}, base | {"a": b"2\n"})
    assert merged == {"a": b"2\n", "c": b""}
    assert pool.merge(base, {"a": b"1\n"}, base | {"b": b"2\n"}) is None
