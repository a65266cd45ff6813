"""The encoder that tuning starts from. Git's history has it, and the code that made it from the base model."""

import subprocess

import onnx
import torch
import torch.nn.functional as F
from onnx import numpy_helper
from torch import nn

from chats import HERE
from encoder import SIGNS, VECTOR, Encoder, Layer

PATH = "070de0ce77aeb0fbeaf10c4e63b6875968b6e58e:weights/encoder.onnx"


def load() -> Encoder:
    """The weights come in the order in which `export.as_onnx` uses them."""
    shown = subprocess.run(["git", "-C", HERE, "show", PATH], capture_output=True)
    if shown.returncode:
        raise SystemExit("The starting encoder is not in this clone. Fetch all history.")
    arrays = map(numpy_helper.to_array, onnx.load_from_string(shown.stdout).graph.initializer)
    weights = (torch.tensor(array).float() for array in arrays if array.ndim and array.dtype != "int64")
    model = Encoder()
    model.places.data, model.hints.data = next(weights), next(weights)
    parts: list[nn.Linear | nn.LayerNorm] = [model.norm]
    for layer in model.layers:
        assert isinstance(layer, Layer)
        parts += [layer.qkv, layer.mix, layer.norm1, layer.up, layer.down, layer.norm2]
    for part in parts:
        weight = next(weights)
        if isinstance(part, nn.Linear):
            _zero, step = next(weights), next(weights)
            weight = (weight * step).T.contiguous()
        part.weight, part.bias = nn.Parameter(weight), nn.Parameter(next(weights))
    # It has no signs, and only two vectors.
    model.kinds.weight.data = F.pad(next(weights).T, (0, 0, 0, len(SIGNS))).contiguous()
    model.kinds.bias.data = F.pad(next(weights), (0, len(SIGNS)))
    follows, opens = next(weights).T.split(VECTOR)
    model.vectors.weight.data = torch.cat([follows, follows, opens, (follows + opens) / 2])
    return model
