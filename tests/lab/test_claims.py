import json

import pytest

from signalforge_lab.commands import eval as evaluate
from signalforge_shared.errors import BadInputError

SOURCE = {"title": "Orbix recalls 900 batteries", "quote": "Orbix recalls 900 batteries"}


def score(tmp_path, *lines):
    file = tmp_path / "claims.jsonl"
    file.write_text("\r\n".join(map(json.dumps, lines)), "utf-8-sig")
    evaluate.command(file, of_claims=True, as_json=True)


def test_the_shares_are_of_each_sort_of_sentence(tmp_path, capsys):
    score(
        tmp_path,
        SOURCE | {"claim": "Orbix is recalling 900 batteries.", "faithful": True},
        SOURCE | {"claim": "Orbix is recalling 800 batteries.", "faithful": False},
        SOURCE | {"claim": "Orbix is selling 900 batteries.", "faithful": False},
    )
    report = json.loads(capsys.readouterr().out)
    assert (report["faithful_passed"], report["unfaithful_refused"]) == (1, 0.5)
    assert [each["claim"] for each in report["mistakes"]] == ["Orbix is selling 900 batteries."]


def test_a_bad_line_is_named(tmp_path):
    with pytest.raises(BadInputError, match='line 1: "faithful": Field required'):
        score(tmp_path, SOURCE | {"claim": "Orbix recalls batteries."})
