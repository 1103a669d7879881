"""The rules of a brief, on fair and false sentences about real news."""

import functools
import json
from pathlib import Path

from signalforge_lab import claims
from signalforge_shared.text import sentences

LABELS = Path(__file__).parents[1] / "lab/labels"


@functools.cache
def items_of(week):
    with week.open(encoding="utf-8") as lines:
        return {item["id"]: item for item in map(json.loads, lines)}


def own_sentences(weeks, name):
    for line in (LABELS / name).read_text("utf-8").splitlines():
        week, item_id, place, fair, kind, false = line.split(" | ")
        item = items_of(weeks / f"{week}.jsonl")[item_id]
        quotable = [item["title"], *(each.text for each in sentences.split(item["text"]))]
        source = {"title": item["title"], "text": item["text"], "quote": quotable[int(place)]}
        yield claims.Labelled(**source, claim=fair, faithful=True)
        yield claims.Labelled(**source, claim=false, faithful=False, kind=kind)


def test_the_rules_pass_fair_sentences_and_refuse_half_of_the_false(reference):
    corpora = reference / "corpora"
    own = [[*own_sentences(corpora / "weeks", name)] for name in ("claims.txt", "claims-blind.txt")]
    for given in (claims.read(corpora / "claims.jsonl"), *own):
        report = claims.report(given)
        print(report.model_dump_json(exclude={"mistakes"}))
        assert report.faithful_passed >= 0.93 and report.unfaithful_refused >= 0.5
