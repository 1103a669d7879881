"""`signalforge eval`: the real curator, measured against labels."""

import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from signalforge import scratch, stack, terminal
from signalforge.commands.options import JsonOption
from signalforge.home import Home
from signalforge_lab import evaluation, tables
from signalforge_lab.corpus import Corpus
from signalforge_lab.evaluation import Report
from signalforge_reader.queries import operations
from signalforge_shared.config import loading
from signalforge_shared.config.settings import Settings
from signalforge_shared.domain.drafts import LOCAL_JUDGE
from signalforge_shared.errors import BadInputError


def command(
    file: Annotated[
        Path, typer.Argument(help='A replay file whose lines have a "story" or a "change_type".')
    ],
    within_day: Annotated[
        bool, typer.Option(help="The labels do not link one day to another.")
    ] = False,
    judge: Annotated[
        str | None, typer.Option(help="`local`, or a configured model. The default is the chain.")
    ] = None,
    settings: Annotated[Path | None, typer.Option(help="A TOML file of settings to try.")] = None,
    keep: Annotated[
        bool, typer.Option(help="Keep the scratch lineage, to read or export it.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Run the curator on a labelled file, in a scratch lineage and without the labels, and score
    what it decided."""
    home, corpus = Home.locate(), Corpus.read(file, within_day=within_day)
    if not corpus.stories and not corpus.changes:
        raise BadInputError(f'No line of {file} has a "story" or a "change_type" to score against.')
    overrides: dict[str, Any] = {}
    if settings:
        text = loading.read_text(settings)
        loading.parse(text, Settings, name=str(settings))
        overrides = tomllib.loads(text)
    overrides["models"] = curators(loading.override(home.settings(), overrides), judge)
    report = stack.run(_evaluate(home, corpus, overrides, keep))
    print(
        report.model_dump_json(indent=2) if as_json else terminal.inert("\n".join(_lines(report)))
    )


def curators(settings: Settings, judge: str | None) -> list[dict[str, Any]]:
    """The models to measure. None of them edits, since no brief is read."""
    chosen = [model for model in settings.chain("curator") if judge in (None, model.model)]
    if judge not in (None, LOCAL_JUDGE) and not chosen:
        known = ", ".join([LOCAL_JUDGE, *(model.model for model in settings.chain("curator"))])
        raise BadInputError(f"No curator named {judge!r} is configured. The choices are {known}.")
    return [model.model_dump() | {"stages": ["curator"]} for model in chosen]


async def _evaluate(home: Home, corpus: Corpus, overrides: dict[str, Any], keep: bool) -> Report:
    async with stack.open_stack(home, stack.PIPELINE) as running:
        began = time.monotonic()
        async with scratch.replayed(running, corpus, overrides, keep=keep) as lineage:
            seconds = time.monotonic() - began
            spend = await operations.spend(running.pool, lineage, 100_000)
            return evaluation.report(
                corpus,
                await evaluation.decisions(running.pool, lineage),
                tokens=sum(row.input_tokens + row.output_tokens for row in spend),
                usd=sum(row.usd for row in spend),
                seconds=seconds,
            )


def _lines(report: Report) -> Iterator[str]:
    shares = {
        "B-cubed precision": report.precision,
        "B-cubed recall": report.recall,
        "B-cubed F1": report.f1,
        "Candidate recall": report.candidate_recall,
        "Repeats held back": report.repeats_held_back,
        "Developments found": report.developments_found,
    }
    rows = {"Items": f"{report.items:,} ({report.labelled:,} with a story label)"}
    rows["Decided by"] = ", ".join(f"{judge} ({count:,})" for judge, count in report.judges.items())
    rows |= {name: f"{share:.3f}" for name, share in shares.items() if share is not None}
    rows["False merges"] = terminal.count(report.false_merges, "story", "stories")
    rows |= {"Tokens": f"{report.tokens:,} (${report.usd:.2f})", "Time": f"{report.seconds} s"}
    yield from (f"{name:<20}{value}" for name, value in rows.items())
    if report.changes:
        yield "\n" + tables.confusion(report.changes)
    for mistake in report.mistakes:
        yield f"\nWrongly {mistake.kind} ({terminal.count(mistake.pairs, 'pair')} of items):"
        yield from (f"  {title[:120]}" for title in mistake.examples)
