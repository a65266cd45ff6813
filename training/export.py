"""Writes the encoder as an ONNX graph for one message at a time, with its weights as bytes."""

from typing import Any

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

import tokens
from encoder import EPSILON, HEADS, WIDTH, Encoder, Layer
from examples import Example

# Processors without VNNI add pairs of products in 16 bits. Weights of 7 bits cannot overflow that.
WEIGHT_STEPS = 63
# A word that makes up this share of the corpus counts half in a gist, after Arora, Liang and Ma (2017).
COMMON = 3e-4


def in_steps(rows: Tensor, most: int) -> tuple[Tensor, Tensor]:
    step = rows.detach().abs().amax(1, keepdim=True) / most
    return (rows.detach() / step).round().to(torch.int8), step


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def name(self, value: str | Tensor) -> str:
        if isinstance(value, str):
            return value
        self.constants.append(numpy_helper.from_array(value.detach().numpy(), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def many(self, count: int, op: str, *inputs: str | Tensor, **settings: Any) -> list[str]:
        outputs = [f"n{len(self.nodes)}.{n}" for n in range(count)]
        self.nodes.append(helper.make_node(op, [self.name(value) for value in inputs], outputs, **settings))
        return outputs

    def op(self, op: str, *inputs: str | Tensor, **settings: Any) -> str:
        return self.many(1, op, *inputs, **settings)[0]

    def linear(self, x: str, layer: nn.Linear) -> str:
        weights, step = in_steps(layer.weight, WEIGHT_STEPS)
        small, scale, zero = self.many(3, "DynamicQuantizeLinear", x)
        sums = self.op("MatMulInteger", small, weights.T, zero, torch.zeros(len(weights), dtype=torch.int8))
        scaled = self.op("Mul", self.op("Cast", sums, to=TensorProto.FLOAT), self.op("Mul", scale, step[:, 0]))
        return self.op("Add", scaled, layer.bias)

    def norm(self, x: str, layer: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", x, layer.weight, layer.bias, epsilon=EPSILON)

    def layer(self, x: str, layer: Layer) -> str:
        size = WIDTH // HEADS
        heads = self.op("Reshape", self.linear(x, layer.qkv), torch.tensor([-1, 3 * HEADS, size]))
        q, k, v = self.many(3, "Split", self.op("Transpose", heads, perm=[1, 0, 2]), num_outputs=3)
        scores = self.op("Mul", self.op("MatMul", q, self.op("Transpose", k, perm=[0, 2, 1])), torch.tensor(size**-0.5))
        attended = self.op("Transpose", self.op("MatMul", self.op("Softmax", scores, axis=-1), v), perm=[1, 0, 2])
        mixed = self.linear(self.op("Reshape", attended, torch.tensor([-1, WIDTH])), layer.mix)
        x = self.norm(self.op("Add", x, mixed), layer.norm1)
        fed = self.linear(self.op("Gelu", self.linear(x, layer.up)), layer.down)
        return self.norm(self.op("Add", x, fed), layer.norm2)


def as_onnx(model: Encoder) -> bytes:
    """Takes `words` and `hints`. Gives `output`: the logits, then the vectors, which are not normalised."""
    g = Graph()
    length = g.op("Shape", "words", end=1)
    x = g.op("Add", "words", g.op("Slice", model.places, torch.tensor([0]), length, torch.tensor([0])))
    x = g.norm(g.op("Add", x, g.op("MatMul", "hints", model.hints)), model.norm)
    for layer in model.layers:
        assert isinstance(layer, Layer)
        x = g.layer(x, layer)
    mean, peak = (g.op(how, x, torch.tensor([0])) for how in ["ReduceMean", "ReduceMax"])
    logits = g.op("Add", g.op("MatMul", g.op("Concat", mean, peak, axis=1), model.kinds.weight.T), model.kinds.bias)
    g.nodes.append(
        helper.make_node("Concat", [logits, g.op("MatMul", mean, model.vectors.weight.T)], ["output"], axis=1)
    )
    inputs = [
        helper.make_tensor_value_info("words", TensorProto.FLOAT, ["tokens", WIDTH]),
        helper.make_tensor_value_info("hints", TensorProto.FLOAT, [1, len(tokens.HINTS)]),
    ]
    size = model.kinds.out_features + model.vectors.out_features
    output = helper.make_tensor_value_info("output", TensorProto.FLOAT, [1, size])
    graph = helper.make_graph(g.nodes, "encoder", inputs, [output], g.constants)
    written = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    return bytes(written.SerializeToString())


def as_words(model: Encoder, corpus: list[Example]) -> bytes:
    """The word vectors, which are never tuned, as src/reader/builtin/gist.rs reads them."""
    counts = torch.tensor([token for example in corpus for token in example.ids]).bincount(minlength=len(model.words))
    rarity = COMMON / (COMMON + counts / counts.sum())
    mean = (counts * rarity) @ model.words / (counts * rarity).sum()
    vectors, step = in_steps(torch.vstack([model.words, mean]), 127)
    numbers = torch.hstack([step, torch.cat([rarity, torch.ones(1)])[:, None]])
    return bytes(torch.hstack([numbers.view(torch.int8), vectors]).numpy().tobytes())
