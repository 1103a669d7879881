"""Runs a sentence model in ONNX."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

_MOST_THREADS = 4


class Tokenizer:
    def __init__(self, file: Path, longest: int) -> None:
        import tokenizers

        self._compiled = tokenizers.Tokenizer.from_file(str(file)).compile()
        self._padding = tokenizers.Padding()
        self._truncation = tokenizers.Truncation(max_length=longest)

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        encoded = self._compiled.encode_batch(
            list(texts), padding=self._padding, truncation=self._truncation
        )
        return [list(each.ids)[: sum(each.attention_mask)] for each in encoded]


class Encoder:
    def __init__(self, graph: Path, tokenizer: Tokenizer) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(graph, options)
        self._tokenizer = tokenizer
        self._inputs = {each.name for each in self._session.get_inputs()}

    def encode(self, texts: Sequence[str]) -> list[Vector]:
        """The mean of each text's token states.

        One text a run: nothing is padded, and a quantised result cannot depend on its batch.
        """
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
            return list(threads.map(self._encode, self._tokenizer.ids(texts)))

    def _encode(self, tokens: list[int]) -> Vector:
        ids = np.array([tokens], np.int64)
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        states = self._session.run(None, {name: offered[name] for name in self._inputs})[0][0]
        pooled: Vector = states.mean(axis=0) if states.ndim == 2 else states
        return pooled
