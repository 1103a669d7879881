"""Writes tuning.tsv and holdout.tsv, whose lines are a section and a headline."""

import random
from pathlib import Path

HEADLINES = Path(__file__).parents[3] / "lab" / "labels" / "headlines"
FILES = {"security": "breaches", "ai": "models", "gadgets": "gadgets", "world": "world"}
CASES_A_SECTION = 20

cases: dict[str, list[str]] = {"tuning": [], "holdout": []}
for section, file in FILES.items():
    lines = (HEADLINES / f"{file}.txt").read_text("utf-8").splitlines()
    fields = (line.partition(" :: ")[0].split(" ", 3) for line in lines)
    reports = [f"{section}\t{title}\n" for _, kind, _, title in fields if kind == "report"]
    drawn = random.Random(0).sample(reports, 2 * CASES_A_SECTION)
    cases["tuning"] += drawn[:CASES_A_SECTION]
    cases["holdout"] += drawn[CASES_A_SECTION:]
for name, lines in cases.items():
    Path(f"{name}.tsv").write_text("".join(lines), "utf-8")
