"""`signalforge eval`: the real curator, or the rules of a brief, measured against labels."""

import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import BaseModel

from signalforge import scratch, stack, terminal
from signalforge.commands.options import JsonOption
from signalforge.home import Home
from signalforge_lab import brief_scores, claims, evaluation, events, tables
from signalforge_lab.brief_scores import BriefReport
from signalforge_lab.claims import ClaimsReport
from signalforge_lab.corpus import Corpus
from signalforge_lab.evaluation import Report
from signalforge_lab.events import Event
from signalforge_reader.queries import briefs, operations
from signalforge_shared.config import loading
from signalforge_shared.config.settings import Settings
from signalforge_shared.domain.drafts import LOCAL_JUDGE
from signalforge_shared.errors import BadInputError


def command(
    file: Annotated[
        Path,
        typer.Argument(
            help='A replay file. Its lines have a "story" or a "change_type", or see --events.'
        ),
    ],
    events_file: Annotated[
        Path | None,
        typer.Option("--events", help="The file's labelled events, to score the briefs against."),
    ] = None,
    of_claims: Annotated[
        bool,
        typer.Option(
            "--claims",
            help='Score the rules instead, on lines with a "title", "text", "quote", "claim" '
            'and "faithful".',
        ),
    ] = False,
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
    what it decided, or with --events the briefs that it leads to."""
    if of_claims:
        if events_file or within_day or judge or settings or keep:
            raise BadInputError("--claims runs only the rules, and takes no option but --json.")
        scored = claims.report(claims.read(file))
        _print(scored, _claim_lines(scored), as_json)
        return
    home, corpus = Home.locate(), Corpus.read(file, within_day=within_day)
    listed = events.read_for(events_file, corpus.dates) if events_file else None
    if not listed and not corpus.stories and not corpus.changes:
        raise BadInputError(
            f'No line of {file} has a "story" or a "change_type" to score against. '
            "If its labels are a file of events, name that with --events."
        )
    overrides: dict[str, Any] = {}
    if settings:
        text = loading.read_settings(settings)
        loading.parse(text, Settings, name=str(settings))
        overrides = tomllib.loads(text)
    overrides["models"] = curators(loading.override(home.settings(), overrides), judge)
    report: Report | BriefReport
    if listed:
        report = stack.run(_score_briefs(home, corpus, listed, overrides, keep))
        lines = _brief_lines(report)
    else:
        report = stack.run(_evaluate(home, corpus, overrides, keep))
        lines = _lines(report)
    _print(report, lines, as_json)


def _print(report: BaseModel, lines: Iterator[str], as_json: bool) -> None:
    print(report.model_dump_json(indent=2) if as_json else terminal.inert("\n".join(lines)))


def curators(settings: Settings, judge: str | None) -> list[dict[str, Any]]:
    """The models to measure. None of them edits, so that only the curator is measured."""
    chosen = [model for model in settings.chain("curator") if judge in (None, model.name)]
    if judge not in (None, LOCAL_JUDGE) and not chosen:
        known = ", ".join([LOCAL_JUDGE, *(model.name for model in settings.chain("curator"))])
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


async def _score_briefs(
    home: Home, corpus: Corpus, listed: list[Event], overrides: dict[str, Any], keep: bool
) -> BriefReport:
    async with (
        stack.open_stack(home, stack.PIPELINE) as running,
        scratch.replayed(running, corpus, overrides, keep=keep) as lineage,
    ):
        # A replay publishes at most one brief a date.
        newest_first = await briefs.listed(running.pool, lineage, None, len(corpus.dates))
    return brief_scores.report(newest_first.results[::-1], listed, corpus)


def _claim_lines(report: ClaimsReport) -> Iterator[str]:
    for name, share, count in (
        ("Faithful passed", report.faithful_passed, report.faithful),
        ("Unfaithful refused", report.unfaithful_refused, report.unfaithful),
    ):
        yield f"{name:<20}" + (f"{share:.2f} of {count:,}" if count else "none in the file")
    yield from (f"  {kind:<18}{share:.2f}" for kind, share in report.refused_by_kind.items())
    if refused := [each for each in report.mistakes if each.faithful]:
        yield "\nFaithful, but refused:"
        yield from (f"  {each.claim.raw}\n    {each.faults[0]}" for each in refused)


def _brief_lines(report: BriefReport) -> Iterator[str]:
    figures = report.model_dump(exclude={"stories", "missed"})
    yield from (f"{name:<20}{figure:.2f}" for name, figure in figures.items())
    if wasted := [each for each in report.stories if each.verdict != "good"]:
        yield "\nNot worth a line:"
        yield from (f"  {each.date} {each.verdict:<6} {each.title[:100]}" for each in wasted)
    if report.missed:
        yield "\nMajor events that were not told in time:"
        yield from (f"  {each}" for each in report.missed)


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
