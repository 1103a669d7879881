"""`signalforge train`: new weights for the local judge's grouping."""

from pathlib import Path
from typing import Annotated

import typer

from signalforge import terminal
from signalforge.home import Home
from signalforge_curator.search.embedder import Embedder, ModelUnavailableError
from signalforge_lab import tables
from signalforge_lab.corpus import Corpus
from signalforge_lab.training import grouping
from signalforge_lab.training.rehearsal import Rehearsal
from signalforge_shared.config.curator import NO_EMBEDDINGS
from signalforge_shared.errors import BadInputError, SignalForgeError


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
    """Train the local judge's grouping. Name the result as `curator.weights` to use it."""
    if not output and not cross_validate:
        raise BadInputError("Give --output, --cross-validate or both.")
    corpora = [Corpus.read(file) for file in files]
    corpora += [Corpus.read(file, within_day=True) for file in within_day or ()]
    settings = Home.locate().settings().curator
    name = settings.embedding_model
    try:
        embedder = None if name == NO_EMBEDDINGS else Embedder(name)
    except ModelUnavailableError as error:
        raise SignalForgeError(f"Cannot load the embedding model {name}: {error}") from None
    rehearsals = []
    for corpus in corpora:
        terminal.say(f"Reading {corpus.name}")
        rehearsals.append(
            Rehearsal.of(corpus, embedder, multilingual=settings.embedding_is_multilingual)
        )
    if output:
        terminal.say("Training")
        output.write_text(grouping.train(rehearsals, settings).model_dump_json() + "\n")
    if cross_validate:
        terminal.say(f"Cross-validating in {grouping.FOLDS} folds")
        full = grouping.cross_validate(rehearsals, settings, meaning=True)
        plain = grouping.cross_validate(
            [each.without_embeddings() for each in rehearsals], settings, meaning=False
        )
        rows = ([name, *full[name], plain[name][2]] for name in full)
        print(tables.table(["File", "Precision", "Recall", "F1", "F1, words only"], rows))
