"""Joins the project's labels to the text that they were made for, which is not ours to ship.

python -m signalforge_lab.labelled CORPUS.jsonl STORIES.json > LABELLED.jsonl
"""

import json
import sys
from pathlib import Path

from signalforge_collector import replay_file


def main(corpus: Path, labels: Path) -> None:
    listed = json.loads(labels.read_text())
    groups = [*map(str.split, listed["stories"]), *([item] for item in listed["alone"].split())]
    stories = {item: group[0] for group in groups for item in group}
    for _, record in replay_file.records(corpus):
        print(json.dumps(record | {"story": stories.get(record["id"])}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
