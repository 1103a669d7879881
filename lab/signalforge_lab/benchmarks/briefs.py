"""How good the briefs are, through the real services, on the weeks left out of training.

python -m signalforge_lab.benchmarks.briefs CORPORA
"""

import json
import sys
from pathlib import Path
from statistics import fmean

from signalforge_collector import replay_file
from signalforge_lab import brief_scores, tables
from signalforge_lab.benchmarks import homes
from signalforge_lab.training.syllabus import HELD_OUT
from signalforge_lab.trial_home import TrialHome

_FIGURES = list(brief_scores.figures({}))
_TWO_LANGUAGES = ("tech-2023-12-04", "polish-2023-12-04")


def of_week(home: TrialHome, week: Path) -> list[float]:
    labels = week.with_suffix(".events.txt")
    report = json.loads(home.output("eval", week, "--events", labels, "--json"))
    return [report[name] for name in _FIGURES]


def twins_joined(home: TrialHome, english: Path, foreign: Path) -> tuple[int, int]:
    """How many foreign items are in a story with an English report of their event, and of how many."""
    lines = [record for file in (english, foreign) for _, record in replay_file.records(file)]
    home.output("replay", home.write_lines("both.jsonl", lines), "--lineage", "both")
    story_of = {each["external_id"]: each["story_id"] for each in home.export("decisions", "both")}
    twins = json.loads(foreign.with_suffix(".twins.json").read_text())
    joined = sum(story_of[item] in map(story_of.get, others) for item, others in twins.items())
    return joined, len(twins)


def main(weeks: Path) -> None:
    with homes.temporary() as home, home.up():
        results = {name: of_week(home, weeks / f"{name}.jsonl") for name in HELD_OUT}
        english = [figures for name, figures in results.items() if not name.startswith("taiwan")]
        results["English, mean"] = [fmean(column) for column in zip(*english, strict=True)]
        print(tables.table(["Week", *_FIGURES], ([name, *row] for name, row in results.items())))
        joined, twins = twins_joined(home, *(weeks / f"{name}.jsonl" for name in _TWO_LANGUAGES))
        print(f"{joined} of {twins} Polish items joined their English story")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "weeks")
