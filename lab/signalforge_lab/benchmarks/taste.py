"""How much of a newsletter's picks a later week shows, after likes from an earlier one.

python -m signalforge_lab.benchmarks.taste CORPORA
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from signalforge_collector import replay_file
from signalforge_lab import tables
from signalforge_lab.benchmarks import homes
from signalforge_lab.trial_home import TrialHome

# No weight has learnt from any of these.
_EARLIER, _LATER = "tech-2023-06-12", ("tech-2023-10-09", "tech-2023-12-04")
_LIKES = 20
_BRIEF = "[brief]\nmax_stories = 12\nreads = 8\n"


def picks(weeks: Path, week: str) -> dict[str, list[str]]:
    """The ids of each newsletter's picks."""
    found: dict[str, list[str]] = json.loads((weeks / f"{week}.picks.json").read_text("utf-8"))
    return found


def like(home: TrialHome, weeks: Path, newsletter: str) -> None:
    liked = picks(weeks, _EARLIER)[newsletter][:_LIKES]
    # The rest of the earlier week would have left the look-back by the later one.
    lines = [r for _, r in replay_file.records(weeks / f"{_EARLIER}.jsonl") if r["id"] in liked]
    home.output("replay", home.write_lines("liked.jsonl", lines), "--lineage", newsletter)
    for item_id in liked:
        home.output("feedback", "useful", item_id, "--lineage", newsletter)


def shown(home: TrialHome, lineage: str, picked: Sequence[str]) -> tuple[int, int]:
    """How many of the picks are sources of stories, and how many are reads."""
    wanted = {i["item_id"] for i in home.export("items", lineage) if i["external_id"] in picked}
    briefs = home.export("briefs", lineage)
    told = {each["item_id"] for b in briefs for story in b["stories"] for each in story["sources"]}
    read = {each["item_id"] for brief in briefs for each in brief["reads"]}
    return len(wanted & told), len(wanted & read - told)


def rows_of(weeks: Path, later: str) -> Iterator[list[object]]:
    file = weeks / f"{later}.jsonl"
    with homes.temporary() as home:
        home.configure(_BRIEF)
        with home.up():
            home.output("replay", file, "--lineage", "no-likes")
            for newsletter, picked in picks(weeks, later).items():
                like(home, weeks, newsletter)
                home.output("replay", file, "--lineage", newsletter)
                liking, unliking = (shown(home, each, picked) for each in (newsletter, "no-likes"))
                shares = (sum(each) / len(picked) for each in (liking, unliking))
                yield [newsletter, later, *liking, len(picked), *shares]


def main(weeks: Path) -> None:
    heads = ["Newsletter", "Week", "In stories", "In reads", "Picks", "Shown", "With no likes"]
    print(tables.table(heads, [row for later in _LATER for row in rows_of(weeks, later)]))


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "weeks")
