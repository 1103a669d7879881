"""What the local judge costs: for a day, beside its models alone, in a flood, and as the ledger grows.

python -m signalforge_lab.benchmarks.replay CORPORA
"""

import functools
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil
from numpy.typing import NDArray

from signalforge_collector import replay_file
from signalforge_curator.understanding import appraisers, passages
from signalforge_curator.understanding.embedders import Embedder
from signalforge_lab.benchmarks import homes
from signalforge_lab.corpus import Corpus
from signalforge_lab.stand_ins import news
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.config.curator import CuratorSettings

_DAYS, _ITEMS_A_DAY, _DAYS_A_STEP = 90, 100, 15
_ITEMS_OF_A_BUSY_DAY = 400
_FLOOD = 3000
_RUNS = 5


def beside_the_models(home: TrialHome, file: Path) -> None:
    items = [item for day in Corpus.read(file).editions() for item in day]
    to_embed, to_appraise = ([*map(f, items)] for f in (passages.to_embed, passages.to_appraise))
    embedder, appraiser = Embedder(CuratorSettings().embedding_model), appraisers.shipped().tuned
    ratios = []
    for run in range(_RUNS):
        alone = _cost(lambda: (embedder.embed(to_embed), appraiser.logits(to_appraise)))
        whole = _cost(functools.partial(home.output, "replay", file, "--lineage", run))
        print(
            f"{len(items)} items, in seconds elapsed and of CPU: the models {alone}, replay {whole}"
        )
        ratios.append(whole / alone)
    print(f"The median ratios: {np.median(ratios, axis=0).round(2)}", flush=True)


def _cost(work: Callable[[], object]) -> NDArray[np.float64]:
    """The CPU time is the whole machine's, so that every service and server counts."""

    def busy() -> float:
        times = psutil.cpu_times()
        return times.user + times.nice + times.system

    before = busy()
    return np.array([homes.seconds(work), busy() - before]).round(1)


def one_day(home: TrialHome, file: Path) -> None:
    """From the command's start to the brief, so storing and editing are counted too."""
    records = [record for _, record in replay_file.records(file)][:_ITEMS_OF_A_BUSY_DAY]
    lines = home.write_lines("day.jsonl", [r | {"published": "2031-03-04"} for r in records])
    taken = homes.seconds(lambda: home.output("replay", lines, "--lineage", "day"))
    print(
        f"A day of {len(records)} items, with the loading of the models: {taken:.1f} s", flush=True
    )


def flood(home: TrialHome) -> None:
    lines = home.write_lines("flood.jsonl", news.flood(_FLOOD))
    taken = homes.seconds(lambda: home.output("replay", lines, "--lineage", "flood"))
    stories = {each["story_id"] for each in home.export("decisions", "flood")}
    print(
        f"{_FLOOD} near-identical reports made {len(stories)} stories in {taken:.0f} s", flush=True
    )


def growth(home: TrialHome) -> None:
    lines = list(news.days(_DAYS, _ITEMS_A_DAY))
    step = _DAYS_A_STEP * _ITEMS_A_DAY
    for start in range(0, len(lines), step):
        file = home.write_lines("days.jsonl", lines[start : start + step])
        taken = homes.seconds(functools.partial(home.output, "replay", file, "--lineage", "long"))
        print(
            f"From day {start // _ITEMS_A_DAY + 1}: {1000 * taken / step:.1f} ms an item",
            flush=True,
        )
    launches = {line["id"] for line in lines if line["story"].startswith("launch")}
    stories = {
        d["story_id"] for d in home.export("decisions", "long") if d["external_id"] in launches
    }
    print(f"{_DAYS // 10} launches of one rocket made {len(stories)} stories")


if __name__ == "__main__":
    with homes.temporary() as trial, trial.up():
        one_day(trial, Path(sys.argv[1]) / "week-tech.jsonl")
        beside_the_models(trial, Path(sys.argv[1]) / "week-tech.jsonl")
        flood(trial)
        growth(trial)
