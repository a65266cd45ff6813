"""Writes mpnet.onnx: the graph of all-mpnet-base-v2, whose weights stay in its publisher's model.safetensors.

Usage: python mpnet.py model.safetensors
"""

import json
import math
import pathlib
import sys
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

WIDTH, HEADS, LAYERS = 768, 12, 12
# In tokens, with the two that mark the ends.
LONGEST = 130
# The row of the first token's position.
FIRST_POSITION = 2
# What any.rs calls the file. ONNX runtimes take only such an ending.
WEIGHTS = "weights.data"


class Graph:
    def __init__(self, safetensors: pathlib.Path) -> None:
        with safetensors.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            self.tensors = json.loads(file.read(length))
        self.start = 8 + length
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def weight(self, name: str) -> str:
        begin, end = self.tensors[name]["data_offsets"]
        tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=self.tensors[name]["shape"])
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in [("location", WEIGHTS), ("offset", self.start + begin), ("length", end - begin)]:
            tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return name

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def op(self, op: str, *inputs: str, **settings: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [output], **settings))
        return output

    def linear(self, x: str, name: str) -> str:
        """With the weights on the left, where they are read in the order in which the file has them."""
        product = self.op("Gemm", self.weight(f"{name}.weight"), x, transB=1)
        return self.op("Add", self.op("Transpose", product), self.weight(f"{name}.bias"))

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"))

    def heads(self, x: str, name: str, order: list[int]) -> str:
        parted = self.op("Reshape", self.linear(x, name), self.constant([-1, HEADS, WIDTH // HEADS]))
        return self.op("Transpose", parted, perm=order)

    def layer(self, x: str, bias: str, name: str) -> str:
        query = self.heads(x, f"{name}.attention.attn.q", [1, 0, 2])
        key = self.heads(x, f"{name}.attention.attn.k", [1, 2, 0])
        value = self.heads(x, f"{name}.attention.attn.v", [1, 0, 2])
        scores = self.op("Mul", self.op("MatMul", query, key), self.constant(np.float32((WIDTH // HEADS) ** -0.5)))
        attended = self.op("MatMul", self.op("Softmax", self.op("Add", scores, bias), axis=-1), value)
        joined = self.op("Reshape", self.op("Transpose", attended, perm=[1, 0, 2]), self.constant([-1, WIDTH]))
        mixed = self.linear(joined, f"{name}.attention.attn.o")
        x = self.norm(self.op("Add", x, mixed), f"{name}.attention.LayerNorm")
        fed = self.linear(self.op("Gelu", self.linear(x, f"{name}.intermediate.dense")), f"{name}.output.dense")
        return self.norm(self.op("Add", x, fed), f"{name}.output.LayerNorm")


def bucket(ahead: int) -> int:
    """The row of the bias for a token so far ahead. Near ones have one each, and far ones share (Raffel, 2020)."""
    distance = abs(ahead)
    row = distance if distance < 8 else min(8 + int(2 * math.log2(distance / 8)), 15)
    return row + 16 if ahead > 0 else row


def model(g: Graph) -> onnx.ModelProto:
    """Takes one text as a BERT does, though it needs only `input_ids`. Gives a vector for each token."""
    ids = g.op("Reshape", "input_ids", g.constant([-1]))
    places = g.op("Slice", g.constant(np.arange(LONGEST)), g.constant([0]), g.op("Shape", ids))
    rows = g.op("Add", places, g.constant(FIRST_POSITION))
    words = g.op("Gather", g.weight("embeddings.word_embeddings.weight"), ids)
    positions = g.op("Gather", g.weight("embeddings.position_embeddings.weight"), rows)
    x = g.norm(g.op("Add", words, positions), "embeddings.LayerNorm")

    ahead = g.op("Sub", g.op("Add", places, g.constant(LONGEST)), g.op("Reshape", places, g.constant([-1, 1])))
    buckets = g.op("Gather", g.constant([bucket(n) for n in range(-LONGEST, LONGEST)]), ahead)
    bias = g.op("Gather", g.weight("encoder.relative_attention_bias.weight"), buckets)
    bias = g.op("Transpose", bias, perm=[2, 0, 1])
    for n in range(LAYERS):
        x = g.layer(x, bias, f"encoder.layer.{n}")

    names = ["input_ids", "attention_mask", "token_type_ids"]
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in names]
    output = helper.make_tensor_value_info(x, TensorProto.FLOAT, ["tokens", WIDTH])
    graph = helper.make_graph(g.nodes, "mpnet", inputs, [output], g.constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


if __name__ == "__main__":
    written = model(Graph(pathlib.Path(sys.argv[1]))).SerializeToString()
    pathlib.Path(__file__).with_suffix(".onnx").write_bytes(written)
