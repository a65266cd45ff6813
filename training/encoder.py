"""MiniLM, with heads for a message's kinds, for the threads that it closes or repeats, and for its topic."""

import dataclasses

import safetensors.torch
import torch
import torch.nn.functional as F
from torch import Tensor, nn

import tokens
from examples import OUTPUTS, Example

WIDTH, HEADS, LAYERS, VECTOR = 384, 12, 6, 96
# The base model has 1,536. Those that mattered least were dropped, for speed.
FEED_FORWARD = 896
# After the logits of OUTPUTS: whether it is about a listed item, and whether what it opens stays open for days.
SIGNS = ["item", "lasts"]
# One message's "closes" or "repeats" lies near the "opens" of the other, and its "topic" near that of its item.
VECTORS = ["closes", "repeats", "opens", "topic"]
EPSILON = 1e-12


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, FEED_FORWARD), nn.Linear(FEED_FORWARD, WIDTH)
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, EPSILON), nn.LayerNorm(WIDTH, EPSILON)

    def forward(self, x: Tensor, visible: Tensor) -> Tensor:
        q, k, v = self.qkv(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(q, k, v, visible).transpose(1, 2).flatten(2)
        x = self.norm1(x + self.mix(attended))
        return self.norm2(x + self.down(F.gelu(self.up(x))))


@dataclasses.dataclass
class Batch:
    """Messages packed end to end into rows, so that next to nothing is spent on padding."""

    ids: Tensor
    positions: Tensor
    # Which message each token belongs to, counted from 1. Padding has 0.
    owners: Tensor
    hints: Tensor

    @staticmethod
    def of(examples: list[Example]) -> "Batch":
        rows: list[list[tuple[int, int, int]]] = []
        for owner, example in sorted(enumerate(examples, 1), key=lambda pair: -len(pair[1].ids)):
            row = next((row for row in rows if len(row) + len(example.ids) <= tokens.LONGEST), None)
            if row is None:
                rows.append(row := [])
            row += [(token, position, owner) for position, token in enumerate(example.ids)]
        padded = torch.tensor([row + [(0, 0, 0)] * (tokens.LONGEST - len(row)) for row in rows])
        ids, positions, owners = padded.unbind(-1)
        return Batch(ids, positions, owners, torch.tensor([example.hints for example in examples]).float())

    def followed_by(self, other: "Batch") -> "Batch":
        renumbered = dataclasses.replace(other, owners=(other.owners + len(self.hints)) * (other.owners > 0))
        return Batch(*map(torch.cat, zip(vars(self).values(), vars(renumbered).values(), strict=True)))


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        base = safetensors.torch.load_file(tokens.base_file("model.safetensors"))
        self.words = base["embeddings.word_embeddings.weight"]
        self.places = nn.Parameter(torch.zeros(tokens.LONGEST, WIDTH))
        self.hints = nn.Parameter(torch.zeros(len(tokens.HINTS), WIDTH))
        self.norm = nn.LayerNorm(WIDTH, EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.kinds = nn.Linear(2 * WIDTH, len(OUTPUTS) + len(SIGNS))
        self.vectors = nn.Linear(WIDTH, len(VECTORS) * VECTOR, bias=False)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each message's logits, and its vectors at length 1."""
        hints = F.pad(batch.hints @ self.hints, (0, 0, 1, 0))
        x = self.words[batch.ids] + F.embedding(batch.positions, self.places) + F.embedding(batch.owners, hints)
        x = self.norm(x)
        visible = (batch.owners[:, :, None] == batch.owners[:, None, :])[:, None]
        for layer in self.layers:
            x = layer(x, visible)
        x, owners = x.flatten(0, 1), batch.owners.flatten()[:, None].expand(-1, WIDTH)
        empty = x.new_zeros(len(hints), WIDTH)
        mean, peak = (empty.scatter_reduce(0, owners, x, how, include_self=False)[1:] for how in ["mean", "amax"])
        vectors = F.normalize(self.vectors(mean).unflatten(-1, (len(VECTORS), -1)), dim=-1)
        return self.kinds(torch.cat([mean, peak], -1)), vectors
