"""What the model judges send and get back, and whether their candidates hold the right story.

python -m signalforge_lab.benchmarks.tokens CORPORA
"""

import functools
import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from tokenizers import Padding, Tokenizer, Truncation

from signalforge_collector import replay_file
from signalforge_lab.benchmarks import homes
from signalforge_lab.corpus import Corpus
from signalforge_lab.stand_ins import messages
from signalforge_lab.stand_ins.loopback import Answer, Loopback, Request
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.folders import cache_dir
from signalforge_shared.text import words

TOKENIZER = "openai-community/gpt2"
_LABELLED = ("same-day", "follow-ups", "look-alikes", "haystack")
_STORY = re.compile(r'^(s\w+) \([^)]*\) ("(?:[^"\\]|\\.)*")', re.MULTILINE)


def count(texts: list[str]) -> int:
    file = hf_hub_download(TOKENIZER, "tokenizer.json", cache_dir=cache_dir() / "models")
    encoded = (
        Tokenizer.from_file(file)
        .compile()
        .encode_batch(texts, padding=Padding(), truncation=Truncation(max_length=10**7))
    )
    return sum(sum(each.attention_mask) for each in encoded)


def exchanged(request: Request, answer: Answer) -> list[str]:
    """The system prompt, the tools, every message and the answer, with no discount for caching."""
    sent = request.json
    turns = [turn["content"] for turn in sent["messages"]] + [answer.body["content"]]
    parts = [*(block["text"] for block in sent["system"]), sent["tools"], *turns]
    return [
        each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in parts
    ]


def cost(home: TrialHome, server: Loopback, file: Path) -> str:
    """Of the file's second day, when the ledger has the first to offer."""
    server.routes["*"] = messages.competent
    records = [record for _, record in replay_file.records(file)]
    for date in sorted({record["published"][:10] for record in records})[:2]:
        day = [record for record in records if record["published"].startswith(date)]
        server.requests.clear()
        home.output("replay", home.write_lines("day.jsonl", day), "--lineage", file.stem)
    calls = [request for request in server.requests if messages.is_curator(request)]
    pages = sum(len(request.json["messages"]) == 1 for request in calls)
    texts = (exchanged(request, messages.competent(request)) for request in server.requests)
    tokens = count([text for call in texts for text in call])
    return f"{len(day)} items, {tokens / len(day):.0f} tokens an item, {len(calls) / pages:.2f} calls a page"


def by_label(labels: Mapping[frozenset[str], str], request: Request) -> list[dict[str, Any]]:
    """A judge that is always right, if it is offered the right story."""
    stories = {
        handle: labels.get(words.terms(json.loads(title)[:60]))
        for handle, title in _STORY.findall(messages.prompt_of(request))
    }
    opened: dict[str, str] = {}
    decisions = []
    for item in messages.page_of(request):
        label = labels.get(words.terms(item.title[:60]), item.handle)
        offered = (handle for handle in item.candidates if item.bound or stories[handle] == label)
        story = next(offered, opened.get(label))
        opened.setdefault(label, story or item.handle)
        decisions.append(messages.decision(item, story))
    return decisions


def candidate_recall(home: TrialHome, server: Loopback, file: Path) -> str:
    corpus = Corpus.read(file)
    labels = {
        words.terms(entry.title.raw[:60]): corpus.stories[entry.external_id]
        for entry in corpus.entries
        if entry.external_id in corpus.stories
    }
    server.routes["*"] = functools.partial(
        messages.competent, decide=functools.partial(by_label, labels)
    )
    options = ["--within-day"] * (file.stem == "same-day")
    report = json.loads(home.output("eval", file, "--json", *options))
    return f"candidate recall {report['candidate_recall']:.1%}"


def main(corpora: Path) -> None:
    with homes.temporary() as home, Loopback() as server:
        home.variables["KEY"] = "dummy"
        home.configure(
            f'[[models]]\nmodel = "stand-in"\nbase_url = "{server.url}"\napi_key_env = "KEY"'
        )
        with home.up():
            for name in ("weeks/tech-2023-06-12", "week-tech", "week-en"):
                print(f"{name}: {cost(home, server, corpora / f'{name}.jsonl')}", flush=True)
            for name in _LABELLED:
                print(
                    f"{name}: {candidate_recall(home, server, corpora / f'{name}.jsonl')}",
                    flush=True,
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
