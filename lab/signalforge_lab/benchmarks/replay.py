"""What the local judge costs: beside the embedding model alone, and as the ledger grows.

python -m signalforge_lab.benchmarks.replay CORPORA
"""

import functools
import sys
from pathlib import Path

from signalforge_curator.search import profiles
from signalforge_curator.search.embedder import Embedder
from signalforge_lab.benchmarks import homes
from signalforge_lab.corpus import Corpus
from signalforge_lab.stand_ins import news
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.config.curator import CuratorSettings

_DAYS, _ITEMS_A_DAY, _DAYS_A_STEP = 90, 100, 15


def beside_embedding(home: TrialHome, file: Path) -> None:
    passages = [profiles.passage(item) for day in Corpus.read(file).editions() for item in day]
    embedder = Embedder(CuratorSettings().embedding_model)
    alone = homes.seconds(lambda: embedder.embed(passages))
    whole = homes.seconds(lambda: home.output("replay", file, "--lineage", "week"))
    print(f"{len(passages)} items: embedding {alone:.0f} s, replay {whole:.0f} s", flush=True)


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
        beside_embedding(trial, Path(sys.argv[1]) / "week-en.jsonl")
        growth(trial)
