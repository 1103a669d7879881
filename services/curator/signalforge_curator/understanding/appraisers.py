"""The models that appraise an item. Each gives a logit for every column of an appraisal."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from signalforge_curator import learned
from signalforge_curator.understanding import appraisal
from signalforge_curator.understanding.encoder import Encoder, Tokenizer, Vector
from signalforge_curator.understanding.resident import ResidentEncoder

TUNED_FILE = "english_tuned.onnx"
ENGLISH_FILE = "english_linear.npz"
FOREIGN_FILE = "foreign_linear.npz"
LONGEST_INPUT = 48  # tokens: a headline and about one sentence
TERM_SLOTS = 1 << 16

# The linear model is the weaker, but it errs on other items and never overlooks a telling word.
_SAY_OF_THE_LINEAR = 0.3


def tokenizer(longest: int = LONGEST_INPUT) -> Tokenizer:
    return Tokenizer(learned.FOLDER / "tokenizer.json", longest)


def _load(graph: Path) -> Encoder:
    return Encoder(graph, tokenizer())


class TunedAppraiser:
    """MiniLM, fine-tuned on labelled weeks of English news. It needs no download."""

    def __init__(self, graph: Path) -> None:
        with graph.open("rb") as file:
            self.name = f"appraiser-{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}"
        self._encoder = ResidentEncoder(partial(_load, graph))

    def logits(self, texts: Sequence[str]) -> list[Vector]:
        return self._encoder.encode(texts)


@dataclass(frozen=True, eq=False)
class LinearAppraiser:
    """A linear model of an item's embedding and its phrases."""

    by_meaning: Vector
    by_term: Vector
    bias: Vector
    bias_without_meaning: Vector

    def logits(self, embedding: Vector | None, phrases: NDArray[np.int32]) -> Vector:
        rows = self.by_term[phrases % TERM_SLOTS].astype(np.float32)
        found: Vector = rows.sum(axis=0) / max(len(phrases), 1) ** 0.5
        if embedding is None:
            return found + self.bias_without_meaning
        return found + embedding @ self.by_meaning + self.bias


@dataclass(frozen=True, eq=False)
class Appraisers:
    tuned: TunedAppraiser
    english: LinearAppraiser
    foreign: LinearAppraiser
    """Embeddings of all languages share one space, so what it learnt from English carries over."""

    def of_english(
        self, tuned_logits: Vector | None, embedding: Vector | None, phrases: NDArray[np.int32]
    ) -> Vector:
        logits = self.english.logits(embedding, phrases)
        if tuned_logits is not None:
            logits = tuned_logits + _SAY_OF_THE_LINEAR * (logits - tuned_logits)
        return appraisal.from_logits(logits)

    def of_foreign(self, embedding: Vector | None, phrases: NDArray[np.int32]) -> Vector:
        return appraisal.from_logits(self.foreign.logits(embedding, phrases))


@cache
def shipped() -> Appraisers:
    return Appraisers(
        TunedAppraiser(learned.FOLDER / TUNED_FILE),
        LinearAppraiser(**learned.arrays(ENGLISH_FILE, left_small="by_term")),
        LinearAppraiser(**learned.arrays(FOREIGN_FILE, left_small="by_term")),
    )
