"""Turns a BERT model's weights into a quantised ONNX graph, so that it runs without torch."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Tensors = Mapping[str, NDArray[np.float32]]

HEAD = "head"
"""The name of an optional last linear layer, which a fine-tuned model has."""

_RUNTIME = "com.microsoft"  # the operators that onnxruntime adds to the standard
_OPSETS = {"": 20, _RUNTIME: 1}
_IR_VERSION = 10
_EPSILON = 1e-12
# Without VNNI, x86 sums pairs of 8-bit products in 16 bits, which full-range weights overflow.
_LARGEST_WEIGHT = 63
_LARGEST_EMBEDDING = 127


def to_onnx(tensors: Tensors, attention_heads: int) -> bytes:
    """A graph from the ids of one text, unpadded, to a state for each of its tokens."""
    graph = _Graph(tensors)
    states = graph.embedded("input_ids")
    layer = 0
    while f"encoder.layer.{layer}.output.dense.weight" in tensors:
        states = graph.layer(states, f"encoder.layer.{layer}", attention_heads)
        layer += 1
    if f"{HEAD}.weight" in tensors:
        states = graph.add("MatMul", states, graph.constant(tensors[f"{HEAD}.weight"].T))
        states = graph.add("Add", states, graph.constant(tensors[f"{HEAD}.bias"]))
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
    result = helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "tokens", "width"])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", [ids], [result], graph.constants),
        opset_imports=[helper.make_opsetid(*each) for each in _OPSETS.items()],
        ir_version=_IR_VERSION,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, tensors: Tensors) -> None:
        self._tensors = tensors
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        result = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [result], **attributes))
        return result

    def constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def embedded(self, ids: str) -> str:
        table, scales = _quantised(
            self._tensors["embeddings.word_embeddings.weight"], _LARGEST_EMBEDDING
        )
        rows = self.add("Cast", self.add("Gather", self.constant(table), ids), to=TensorProto.FLOAT)
        words = self.add("Mul", rows, self.add("Gather", self.constant(scales), ids))
        # A single text is all of the first token type.
        offsets = (
            self._tensors["embeddings.position_embeddings.weight"]
            + self._tensors["embeddings.token_type_embeddings.weight"][0]
        )
        start, length = self.constant(np.array([0])), self.add("Shape", ids, start=1)
        positions = self.add("Slice", self.constant(offsets), start, length)
        return self._normalised(words, positions, "embeddings.LayerNorm")

    def layer(self, states: str, name: str, attention_heads: int) -> str:
        asked = [
            self._dense(states, f"{name}.attention.self.{part}")
            for part in ("query", "key", "value")
        ]
        attended = self.add(
            "MultiHeadAttention", *asked, num_heads=attention_heads, domain=_RUNTIME
        )
        mixed = self._dense(attended, f"{name}.attention.output.dense")
        states = self._normalised(states, mixed, f"{name}.attention.output.LayerNorm")
        widened = self.add("Gelu", self._dense(states, f"{name}.intermediate.dense"))
        narrowed = self._dense(widened, f"{name}.output.dense")
        return self._normalised(states, narrowed, f"{name}.output.LayerNorm")

    def _dense(self, states: str, name: str) -> str:
        weights, scales = _quantised(self._tensors[f"{name}.weight"], _LARGEST_WEIGHT)
        no_zero_point = ""
        return self.add(
            "DynamicQuantizeMatMul",
            states,
            self.constant(weights.T),
            self.constant(scales[:, 0]),
            no_zero_point,
            self.constant(self._tensors[f"{name}.bias"]),
            domain=_RUNTIME,
        )

    def _normalised(self, states: str, added: str, name: str) -> str:
        return self.add(
            "LayerNormalization",
            self.add("Add", states, added),
            self.constant(self._tensors[f"{name}.weight"]),
            self.constant(self._tensors[f"{name}.bias"]),
            epsilon=_EPSILON,
        )


def _quantised(
    matrix: NDArray[np.float32], largest: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and the scale of each row."""
    scales = (np.abs(matrix).max(axis=1, keepdims=True) / largest + _EPSILON).astype(np.float32)
    return np.rint(matrix / scales).astype(np.int8), scales
