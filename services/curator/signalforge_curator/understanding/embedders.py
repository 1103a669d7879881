"""Sentence embeddings, from a model that is downloaded or lies in a folder."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from signalforge_curator.learned.weights import EmbedderName
from signalforge_curator.understanding import model_files
from signalforge_curator.understanding.encoder import Encoder, Tokenizer, Vector
from signalforge_curator.understanding.model_process import ModelProcessError
from signalforge_curator.understanding.resident import ResidentEncoder

LONGEST_INPUT = 96  # tokens: a headline and the sentence or two that say what happened

_PROBE = "The harbour reopened on Monday after a week of storms."


class ModelUnavailableError(Exception):
    pass


class Embedder:
    def __init__(self, name: str) -> None:
        """Loads the model, and downloads it if it is in no cache."""
        self.name = name
        self._encoder = ResidentEncoder(partial(_load, name))
        try:
            self.fingerprint = self.embed([_PROBE])[0]
            """The embedding of a fixed sentence, which identifies a model under any name."""
        except (ModelProcessError, OSError) as error:
            raise ModelUnavailableError(str(error)[:300]) from error

    @property
    def identity(self) -> EmbedderName:
        """What weights record of the embedder that they were trained with."""
        return EmbedderName.of(self.name, self.fingerprint)

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """Vectors of length 1."""
        return [vector / np.linalg.norm(vector) for vector in self._encoder.encode(texts)]


def _load(name: str) -> Encoder:
    graph, vocabulary = model_files.locate(name)
    return Encoder(graph, Tokenizer(vocabulary, LONGEST_INPUT))
