import datetime
import json

import pytest

from signalforge_lab import brief_scores, events
from signalforge_lab.brief_scores import Shown
from signalforge_shared.errors import BadInputError
from tests.support.pipeline import line

LABELS = """
crash | ferry | 3 | NEW | A ferry hits a pier | a b | c
crash | | | | | late |
toll | ferry | 2 | ESCALATION | More are hurt | d |
case | - | 1 | NEW | A phone case | e
flaw | - | 3 | NEW | A flaw is exploited | f |
"""


def day(number):
    return datetime.date(2031, 3, number)


def shown(number, cited, sources="", change="NEW", must_know=False):
    cited, sources = ([f"https://x.example/{i}" for i in ids.split()] for ids in (cited, sources))
    return Shown(day(number), "A title", change, must_know, cited, sources)


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "week.events.txt").write_text(LABELS)
    return tmp_path / "week.events.txt"


def test_each_figure_counts_what_the_reader_meets(labels):
    items = {
        i: (f"https://x.example/{i}", day(1)) for i in ["a", "b", "c", "d", "e", "f", "g", "late"]
    }
    stories = [
        shown(1, "a", "a b c g", must_know=True),
        shown(1, "e", change="RUMOR", must_know=True),
        shown(1, "g"),
        shown(2, "late"),
        shown(2, "d", change="ESCALATION"),
        shown(3, "f"),
    ]
    score = brief_scores.score(stories, 3, events.read(labels), items)
    assert brief_scores.figures(score.tally) == pytest.approx(
        {
            "majors_told": 1 / 2,
            "worth_reading": 3 / 6,
            "must_know_worth_it": 1 / 2,
            "repeats": 1 / 6,
            "filler": 1 / 6,
            "stray_sources": 1 / 3,
            "loud_types_right": 1 / 2,
            "loud_types_found": 1,
            "stories_a_day": 2,
        }
    )
    assert score.missed == ["2031-03-01 A flaw is exploited"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("crash | - | 4 | NEW | A crash | a |", "line 1: the grade"),
        ("\ncrash | - | 2 | NEWS | A crash | a |", "line 2: 'NEWS' is not"),
        ("crash, 2, NEW", "line 1: it should be"),
        ("crash | - | 2 | NEW | A crash | elsewhere |", "another week"),
        ("", "no events"),
    ],
)
def test_a_fault_in_the_labels_is_named(labels, text, cause):
    labels.write_text(text)
    with pytest.raises(BadInputError, match=cause):
        events.read_for(labels, {"a"})


def test_eval_scores_the_briefs_of_a_week(home, labels):
    lines = [
        line(1, "harbour", "Ferry strikes the pier at Port Ansel, injuring 14", id="a"),
        line(1, "packet", "Hackers exploit critical flaw in Norvik gateways", id="f"),
    ]
    file = home.write_lines("week.jsonl", lines)
    report = json.loads(home.output("eval", file, "--events", labels, "--json"))
    assert (report["majors_told"], report["worth_reading"], report["stories_a_day"]) == (1, 1, 2)
