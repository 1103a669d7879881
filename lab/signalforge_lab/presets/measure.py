"""The measurement, holdout and guard of each ready-made spec. It runs in the spec's copy."""

import argparse
import os
import sys
import tomllib
import zlib
from pathlib import Path
from statistics import fmean

from signalforge.home import Home
from signalforge_lab import brief_scores
from signalforge_lab.presets import interests, weeks
from signalforge_lab.presets.projects import LABELS, NAMES, ORIGINAL, SETTINGS
from signalforge_shared.errors import SignalForgeError

_HELD_OUT = 3  # one story in this many


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=NAMES)
    for flag in ("--holdout", "--guard", "--within-day"):
        parser.add_argument(flag, action="store_true")
    asked = parser.parse_args()

    def is_scored(key: str | int) -> bool:
        """By a story's label, or by a brief's place."""
        number = zlib.crc32(key.encode()) if isinstance(key, str) else key
        return bool((number % _HELD_OUT == 0) == asked.holdout)

    if asked.name == "interests":
        own, proposed = (
            Home.locate().settings().interests,
            tomllib.loads(Path(SETTINGS).read_text("utf-8")),
        )
        verdicts = [
            v
            for v in interests.read(Path(LABELS).read_text("utf-8").splitlines())
            if is_scored(v.story_id)
        ]
        cases = [(v.story_id, interests.agreement(v, own, proposed["weights"])) for v in verdicts]
    elif asked.name == "brief":
        days = _days(Path(SETTINGS), holdout=asked.holdout)
        before = _days(Path(ORIGINAL, SETTINGS), holdout=asked.holdout)
        if asked.guard:
            sys.exit(weeks.objection(before, days))
        for name, figure in brief_scores.figures(weeks.total(days)).items():
            print(f"{name:<20}{figure:.2f}")
        cases = weeks.cases(before, days)
    else:
        from signalforge_lab.presets.trials import Trial

        trial = Trial.here(asked.name, within_day=asked.within_day)
        if asked.guard:
            sys.exit(trial.objection())
        cases = trial.cases(is_scored)
    if not cases:
        sys.exit("The labels are too few to be split between tuning and a holdout.")
    # Grades differ from run to run, and are too few to resample.
    if asked.name != "editor-policy" and (file := os.environ.get("SIGNALFORGE_TUNE_CASES")):
        Path(file).write_text(
            "".join(f"{' '.join(name.split())} {value!r}\n" for name, value in cases), "utf-8"
        )
    print(f"{fmean(value for _, value in cases):.6f}")


def _days(settings: Path, *, holdout: bool) -> weeks.Days:
    return weeks.days_of(
        Path(weeks.HOLDOUT if holdout else weeks.TUNING),
        tomllib.loads(settings.read_text("utf-8")),
        Path(os.environ["SIGNALFORGE_TUNE_CACHE"]),
    )


if __name__ == "__main__":
    try:
        main()
    except SignalForgeError as error:
        sys.exit(str(error))
