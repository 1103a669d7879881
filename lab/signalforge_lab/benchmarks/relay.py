"""A week's first days, with each call to the model answered by whoever watches a folder.

    python -m signalforge_lab.benchmarks.relay WEEK.jsonl FOLDER

A call appears there as `001.question.txt`. Answer it with `001.answer.json`, a list of
`[tool, arguments]`, moved into place when it is whole. This measures the prompts with a model that
has no API. Start each run in a new folder.
"""

import itertools
import json
import sys
from dataclasses import dataclass, field
from pathlib import Path

from signalforge_collector import replay_file
from signalforge_lab import brief_scores, events, tables
from signalforge_lab.benchmarks import homes, tokens
from signalforge_lab.corpus import Corpus
from signalforge_lab.stand_ins import messages
from signalforge_lab.stand_ins.loopback import Answer, Loopback, Request
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.domain.briefs import Brief

DAYS = 3

_DRAFTING = ("submit_brief", "revise_brief")
_PATIENT = "timeout_seconds = 3600\n[curator]\ndeadline_minutes = 1440"


@dataclass
class Relay:
    folder: Path
    exchanged: list[list[str]] = field(default_factory=list)
    """The texts of each call and its answer."""
    drafts: int = 0
    """How often the editor has sent a draft, or a revision of one."""

    def __call__(self, request: Request) -> Answer:
        stem = self.folder / f"{len(self.exchanged) + 1:03}"
        question = messages.results_of(request) or messages.prompt_of(request)
        setting = f"{messages.system_of(request)}\n{json.dumps(request.json['tools'])}"
        stem.with_suffix(".system.txt").write_text(setting, "utf-8")
        stem.with_suffix(".question.txt").write_text(question, "utf-8")
        answered = stem.with_suffix(".answer.json")
        homes.wait_until(answered.exists)
        calls = json.loads(answered.read_text("utf-8"))
        answer = messages.reply(*calls)
        self.drafts += sum(tool in _DRAFTING for tool, _ in calls)
        self.exchanged.append(tokens.exchanged(request, answer))
        return answer


def figures(home: TrialHome, lineage: str, corpus: Corpus, labels: Path) -> dict[str, float]:
    briefs = [Brief.model_validate(each) for each in home.export("briefs", lineage)]
    report = brief_scores.report(briefs, events.read(labels), corpus)
    return report.model_dump(exclude={"stories", "missed"})


def main(week: Path, folder: Path) -> None:
    records = sorted((r for _, r in replay_file.records(week)), key=lambda r: r["published"])
    by_day = itertools.groupby(records, key=lambda record: record["published"][:10])
    days = [list(day) for _, day in itertools.islice(by_day, DAYS)]
    home, relay = TrialHome(folder / "home"), Relay(folder)
    with Loopback() as server:
        server.routes["*"] = relay
        home.configure(f'[[models]]\nmodel = "relay"\nbase_url = "{server.url}"\n{_PATIENT}')
        for day in days:
            before, relay.drafts = len(relay.exchanged), 0
            home.output("replay", home.write_lines("day.jsonl", day), "--lineage", "relayed")
            calls = relay.exchanged[before:]
            each = tokens.count([text for call in calls for text in call]) / len(day)
            print(f"{len(day)} items, {len(calls)} calls, {each:.0f} tokens an item")
            print(f"The editor's draft was accepted at try {relay.drafts}", flush=True)

    home.configure()
    file = home.write_lines("days.jsonl", itertools.chain(*days))
    home.output("replay", file, "--lineage", "keyless")
    corpus, labels = Corpus.read(file), week.with_suffix(".events.txt")
    relayed, keyless = (figures(home, name, corpus, labels) for name in ("relayed", "keyless"))
    rows = ([name, relayed[name], keyless[name]] for name in relayed)
    print(tables.table(["Figure", "Relayed", "Keyless"], rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
