"""`signalforge train`: new weights for the local judge's grouping."""

from pathlib import Path
from typing import Annotated

import typer

from signalforge import terminal
from signalforge.home import Home
from signalforge_lab import tables
from signalforge_lab.corpus import Corpus
from signalforge_lab.training import lessons, own_weights, rehearsal
from signalforge_lab.training.rehearsal import Rehearsal
from signalforge_lab.training.teacher import FOLDS
from signalforge_shared.errors import BadInputError


def command(
    files: Annotated[list[Path], typer.Argument(help='Replay files whose lines have a "story".')],
    within_day: Annotated[
        list[Path] | None, typer.Option(help="A further file, whose labels do not link days.")
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Where to write the weights.")] = None,
    cross_validate: Annotated[
        bool, typer.Option(help="Score on stories left out of training.")
    ] = False,
) -> None:
    """Train how the local judge groups stories. Name the result as `curator.weights` to use it."""
    if not output and not cross_validate:
        raise BadInputError("Give --output, --cross-validate or both.")
    corpora = [Corpus.read(file) for file in files]
    corpora += [Corpus.read(file, within_day=True) for file in within_day or ()]
    settings = Home.locate().settings().curator
    given = [lessons.of_corpus(corpus) for corpus in corpora]
    models = rehearsal.models_for(given, settings)
    rehearsals = []
    for lesson in given:
        terminal.say(f"Reading {lesson.name}")
        rehearsals.append(Rehearsal.of(lesson, models))
    if output:
        terminal.say("Training")
        trained = own_weights.train(rehearsals, settings, models.embedder)
        output.write_text(trained.model_dump_json() + "\n")
    if cross_validate:
        terminal.say(f"Cross-validating in {FOLDS} folds")
        full = own_weights.cross_validate(rehearsals, settings, meaning=True)
        plain = own_weights.cross_validate(rehearsals, settings, meaning=False)
        rows = ([name, *full[name], plain[name][2]] for name in full)
        print(tables.table(["File", "Precision", "Recall", "F1", "F1, words only"], rows))
