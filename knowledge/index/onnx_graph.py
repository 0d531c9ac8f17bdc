"""A BERT or XLM-RoBERTa encoder as an int8 ONNX graph of ONNX Runtime's fused operators."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[Any]]

_FUSED = "com.microsoft"
_INPUTS = ("input_ids", "attention_mask", "token_type_ids")
# Processors without VNNI overflow when they multiply by weights that use all eight bits.
_LARGEST_FACTOR = 64


def encoder_graph(weights: Weights, config: Mapping[str, Any]) -> ModelProto:
    """Its output is a score for each text if the weights have a classifier, else token vectors."""
    graph = _Graph(weights, config)
    hidden = graph.embeddings()
    mask = graph.node("Cast", "attention_mask", to=TensorProto.INT32)
    for layer in range(config["num_hidden_layers"]):
        hidden = graph.layer(f"encoder.layer.{layer}", hidden, mask)
    scores = any(name.startswith("classifier.") for name in weights)
    return graph.model(graph.classifier(hidden) if scores else hidden)


class _Graph:
    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        self._weights = weights
        self._config = config
        self._roberta = config["model_type"] == "xlm-roberta"
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self) -> str:
        table, scales = _quantize(self._weights["embeddings.word_embeddings.weight"], 127)
        rows = self.node("Gather", self._constant(table), "input_ids")
        words = self.node(
            "Mul",
            self.node("Cast", rows, to=TensorProto.FLOAT),
            self.node("Gather", self._constant(scales[:, None]), "input_ids"),
        )
        # The running count of tokens starts at 1; BERT's positions start at 0, RoBERTa's at 2.
        count = self.node("CumSum", "attention_mask", self._constant(np.array(1)))
        position = self.node("Add", count, self._constant(np.array(1 if self._roberta else -1)))
        places = self.node("Gather", self._weight("embeddings.position_embeddings"), position)
        types = self.node(
            "Gather", self._weight("embeddings.token_type_embeddings"), "token_type_ids"
        )
        return self._add_and_normalize("embeddings", words, self.node("Add", places, types))

    def layer(self, name: str, hidden: str, mask: str) -> str:
        heads = [
            self._linear(f"{name}.attention.self.{part}", hidden)
            for part in ("query", "key", "value")
        ]
        attended = self.node(
            "MultiHeadAttention",
            *heads,
            "",
            mask,
            domain=_FUSED,
            num_heads=self._config["num_attention_heads"],
        )
        mixed = self._linear(f"{name}.attention.output.dense", attended)
        hidden = self._add_and_normalize(f"{name}.attention.output", mixed, hidden)
        wide = self.node("Gelu", self._linear(f"{name}.intermediate.dense", hidden), domain=_FUSED)
        narrow = self._linear(f"{name}.output.dense", wide)
        return self._add_and_normalize(f"{name}.output", narrow, hidden)

    def classifier(self, hidden: str) -> str:
        pooler, scorer = (
            ("classifier.dense", "classifier.out_proj")
            if self._roberta
            else ("pooler.dense", "classifier")
        )
        first_token = self.node("Gather", hidden, self._constant(np.array(0)), axis=1)
        return self._linear(scorer, self.node("Tanh", self._linear(pooler, first_token)))

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def model(self, output: str) -> ModelProto:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [
                helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"])
                for name in _INPUTS
            ],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._constants,
        )
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=operator_sets, ir_version=8)

    def _linear(self, name: str, source: str) -> str:
        factors, scales = _quantize(self._weights[f"{name}.weight"], _LARGEST_FACTOR)
        return self.node(
            "DynamicQuantizeMatMul",
            source,
            self._constant(factors.T),
            self._constant(scales),
            "",
            self._weight(name, "bias"),
            domain=_FUSED,
        )

    def _add_and_normalize(self, name: str, source: str, residual: str) -> str:
        return self.node(
            "SkipLayerNormalization",
            source,
            residual,
            self._weight(f"{name}.LayerNorm"),
            self._weight(f"{name}.LayerNorm", "bias"),
            domain=_FUSED,
            epsilon=self._config["layer_norm_eps"],
        )

    def _weight(self, name: str, part: str = "weight") -> str:
        return self._constant(self._weights[f"{name}.{part}"].astype(np.float32))

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name


def _quantize(matrix: NDArray[Any], largest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Each row as whole numbers up to `largest`, and the scale that restores it."""
    scales = np.maximum(np.abs(matrix).max(axis=1).astype(np.float32), 1e-12) / largest
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales
