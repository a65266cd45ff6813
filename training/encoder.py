"""Fine-tunes MiniLM to tell a message's kinds, and to place it near the threads that it closes or repeats."""

import collections
import dataclasses
import itertools
import logging
import pathlib
import random
from typing import Any

import safetensors.torch
import torch
import torch.nn.functional as F
from torch import Tensor, nn

import tokens
from examples import OUTPUTS, Example
from story import KINDS

WIDTH, HEADS, LAYERS, VECTOR = 384, 12, 6, 96
# How many of a layer's 1,536 feed-forward units the finished model has.
THIN = 896
EPSILON = 1e-12
UNKNOWN = 100
ROWS_A_STEP = 7
DROPOUT, WORD_DROPOUT, HINT_DROPOUT = 0.1, 0.03, 0.2
LINK_WEIGHT, SHARPNESS = 0.15, 12.0
# Without this the rarer kinds are hardly learned in so few steps.
EMPHASIS = torch.tensor([1.0 if name in {"request", "commitment", "delivery", "closes"} else 3.0 for name in OUTPUTS])


class Dropout(nn.Module):
    """Slices one long mask, since on a CPU drawing a new one costs as much as a layer's sums."""

    def __init__(self) -> None:
        super().__init__()
        self.mask = (torch.rand(1 << 21) > DROPOUT) / (1 - DROPOUT)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        start = int(torch.randint(len(self.mask) - x.numel(), ()))
        return x * self.mask[start : start + x.numel()].view_as(x)


class Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], drop: Dropout) -> None:
        super().__init__()
        self.drop = drop
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, EPSILON), nn.LayerNorm(WIDTH, EPSILON)
        sources = {
            "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
            "mix": ["attention.output.dense"],
            "norm1": ["attention.output.LayerNorm"],
            "up": ["intermediate.dense"],
            "down": ["output.dense"],
            "norm2": ["output.LayerNorm"],
        }
        self.load_state_dict(
            {
                f"{ours}.{part}": torch.cat([base[f"{name}.{part}"] for name in theirs])
                for ours, theirs in sources.items()
                for part in ["weight", "bias"]
            }
        )

    def forward(self, x: Tensor, visible: Tensor) -> Tensor:
        q, k, v = self.qkv(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(q, k, v, visible).transpose(1, 2).flatten(2)
        x = self.norm1(x + self.drop(self.mix(attended)))
        return self.norm2(x + self.drop(self.down(F.gelu(self.up(x)))))

    def keep(self, units: Tensor) -> None:
        """Drops the other feed-forward units."""
        self.up.weight, self.up.bias = nn.Parameter(self.up.weight[units]), nn.Parameter(self.up.bias[units])
        self.down.weight = nn.Parameter(self.down.weight[:, units])


@dataclasses.dataclass
class Batch:
    """Messages packed end to end into rows, so that next to nothing is spent on padding."""

    ids: Tensor
    positions: Tensor
    # Which message each token belongs to. Padding belongs to one past the last.
    owners: Tensor
    hints: Tensor

    @staticmethod
    def of(examples: list[Example]) -> "Batch":
        rows: list[list[tuple[int, int, int]]] = []
        for index, example in sorted(enumerate(examples), key=lambda pair: -len(pair[1].ids)):
            row = next((row for row in rows if len(row) + len(example.ids) <= tokens.LONGEST), None)
            if row is None:
                rows.append(row := [])
            row += [(token, position, index) for position, token in enumerate(example.ids)]
        padded = torch.tensor([row + [(0, 0, len(examples))] * (tokens.LONGEST - len(row)) for row in rows])
        ids, positions, owners = padded.unbind(-1)
        return Batch(ids, positions, owners, torch.tensor([example.hints for example in examples]).float())

    def blurred(self) -> "Batch":
        """With a few words unknown, and now and then with the sides unknown, as on a first day."""
        hints = self.hints.clone()
        hints[torch.rand(len(hints)) < HINT_DROPOUT, :4] = 0
        lost = (torch.rand(self.ids.shape) < WORD_DROPOUT) & (self.ids > tokens.SEP)
        return dataclasses.replace(self, ids=self.ids.masked_fill(lost, UNKNOWN), hints=hints)


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        base = safetensors.torch.load_file(tokens.base_file("model.safetensors"))
        self.words = base["embeddings.word_embeddings.weight"]
        places = base["embeddings.position_embeddings.weight"][: tokens.LONGEST]
        self.places = nn.Parameter(places + base["embeddings.token_type_embeddings.weight"][0])
        self.hints = nn.Parameter(torch.zeros(len(tokens.HINTS), WIDTH))
        self.norm = nn.LayerNorm(WIDTH, EPSILON)
        self.norm.load_state_dict(within(base, "embeddings.LayerNorm."))
        self.drop = Dropout()
        self.layers = nn.ModuleList(Layer(within(base, f"encoder.layer.{n}."), self.drop) for n in range(LAYERS))
        self.kinds = nn.Linear(2 * WIDTH, len(OUTPUTS))
        nn.init.normal_(self.kinds.weight, std=0.06)
        nn.init.constant_(self.kinds.bias, -3.0)
        # Query and key start alike, and so with the base model's sense of what is similar.
        self.vectors = nn.Linear(WIDTH, 2 * VECTOR, bias=False)
        self.vectors.weight.data = nn.init.orthogonal_(torch.empty(VECTOR, WIDTH)).repeat(2, 1)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Each message's logits, query and key."""
        hints = F.pad(batch.hints @ self.hints, (0, 0, 0, 1))
        x = self.words[batch.ids] + F.embedding(batch.positions, self.places) + F.embedding(batch.owners, hints)
        x = self.drop(self.norm(x))
        visible = (batch.owners[:, :, None] == batch.owners[:, None, :])[:, None]
        for layer in self.layers:
            x = layer(x, visible)
        x, owners = x.flatten(0, 1), batch.owners.flatten()[:, None].expand(-1, WIDTH)
        empty = torch.zeros(len(hints), WIDTH)
        mean, peak = (empty.scatter_reduce(0, owners, x, how, include_self=False)[:-1] for how in ["mean", "amax"])
        query, key = F.normalize(self.vectors(mean).unflatten(-1, (2, -1)), dim=-1).unbind(1)
        return self.kinds(self.drop(torch.cat([mean, peak], -1))), query, key


def within(weights: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): value for name, value in weights.items() if name.startswith(prefix)}


def threads(examples: list[Example]) -> list[list[Example]]:
    """One story's messages, with those that close or repeat another kept beside it."""
    groups: dict[int, list[Example]] = {}
    for example in examples:
        home = next((groups[n] for n in example.links if len(groups.get(n, [example] * 9)) < 5), [])
        home.append(example)
        groups[example.n] = home
    return list({id(group): group for group in groups.values()}.values())


def batches(examples: list[Example], chance: random.Random) -> list[list[Example]]:
    """Each batch has a share of two stories, so that a link has rivals from its own story."""
    stories = collections.defaultdict(list)
    for example in examples:
        stories[example.story].append(example)
    shares: list[list[Example]] = []
    for told in stories.values():
        groups = threads(told)
        chance.shuffle(groups)
        shares.append([])
        for group in groups:
            if sum(len(example.ids) for example in shares[-1] + group) > ROWS_A_STEP * tokens.LONGEST * 0.49:
                shares.append([])
            shares[-1] += group
    chance.shuffle(shares)
    return [batch for a, b in itertools.zip_longest(shares[::2], shares[1::2]) if (batch := a + (b or []))]


def loss(model: Encoder, examples: list[Example]) -> Tensor:
    logits, query, key = model(Batch.of(examples).blurred())
    targets = torch.tensor([[*e.targets, -1, -1][: len(OUTPUTS)] for e in examples]).float()
    costs = F.binary_cross_entropy_with_logits(logits, targets.clamp(min=0), pos_weight=EMPHASIS, reduction="none")
    linked = torch.tensor([[a.story == b.story and b.n in a.links for b in examples] for a in examples])
    rivals = torch.tensor([b.opens for b in examples]) & ~linked & ~torch.eye(len(examples), dtype=torch.bool)
    scores = SHARPNESS * query @ key.T
    against = scores.masked_fill(~rivals, -1e4).logsumexp(1, keepdim=True)
    return (costs[targets >= 0].sum() + LINK_WEIGHT * F.softplus(against - scores)[linked].sum()) / 32


def thin(model: Encoder, examples: list[Example], seed: int) -> None:
    """For speed, drops the feed-forward units that the loss hangs on least, after Molchanov and others (2019)."""
    layers = [layer for layer in model.layers if isinstance(layer, Layer)]
    worth = torch.zeros(len(layers), 4 * WIDTH)
    for batch in batches(examples, random.Random(seed))[:60]:
        slopes = torch.autograd.grad(loss(model, batch), [layer.down.weight for layer in layers])
        for n, (layer, slope) in enumerate(zip(layers, slopes, strict=True)):
            worth[n] += (layer.down.weight.detach() * slope).sum(0).abs()
    for layer, own in zip(layers, worth, strict=True):
        layer.keep(own.topk(THIN).indices.sort().values)


def save(state: dict[str, Any], path: pathlib.Path) -> None:
    """A run that is stopped halfway through this leaves the earlier file."""
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


def train(model: Encoder, examples: list[Example], epochs: int, rate: float, seed: int, folder: pathlib.Path) -> None:
    """Goes on from where an earlier run in `folder` got to."""
    saved, checkpoint = folder / "encoder.pt", folder / "checkpoint.pt"
    folder.mkdir(parents=True, exist_ok=True)
    if saved.exists():
        model.load_state_dict(torch.load(saved))
        model.eval()
        return
    torch.manual_seed(seed)
    chance = random.Random(seed)
    steps = [batch for _ in range(epochs) for batch in batches(examples, chance)]
    groups = [
        *({"params": layer.parameters(), "lr": rate * 0.9**n} for n, layer in enumerate(reversed(model.layers))),
        {"params": [model.places, *model.norm.parameters()], "lr": rate / 2},
        {"params": [model.hints, *model.vectors.parameters()], "lr": rate * 2},
        {"params": model.kinds.parameters(), "lr": rate * 15},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / 50, 1 - n / len(steps)))
    parts: dict[str, Any] = {"model": model, "optimiser": optimiser, "schedule": schedule}
    if checkpoint.exists():
        state = torch.load(checkpoint)
        for name, part in parts.items():
            part.load_state_dict(state[name])
        torch.set_rng_state(state["chance"])
    model.train()
    recent, done = 0.0, schedule.last_epoch
    for n, batch in enumerate(steps[done:], done + 1):
        cost = loss(model, batch)
        cost.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 2.0, foreach=True)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        recent += cost.item() / 100
        if n % 100 == 0:
            logging.info("step %d of %d: loss %.3f", n, len(steps), recent)
            recent = 0.0
            states = {name: part.state_dict() for name, part in parts.items()}
            save(states | {"chance": torch.get_rng_state()}, checkpoint)
    model.eval()
    save(model.state_dict(), saved)
    checkpoint.unlink(missing_ok=True)


@torch.no_grad()
def kinds_f1(model: Encoder, examples: list[Example]) -> float:
    """Of the encoder alone, which sees no conversation."""
    logits = torch.cat([model(Batch.of(examples[at : at + 32]))[0] for at in range(0, len(examples), 32)])
    found, wanted = logits[:, : len(KINDS)] > 0, torch.tensor([one.targets[: len(KINDS)] for one in examples])
    return float(2 * (found & wanted).sum() / (found.sum() + wanted.sum()))
