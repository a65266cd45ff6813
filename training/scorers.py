"""Fits the small networks that src/reader/builtin/scorer.rs runs."""

import logging
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from readings import Lessons

HIDDEN, SECOND = 64, 32
STEPS, BATCH, RATE, DECAY, DROPOUT = 1000, 384, 8e-3, 0.4, 0.15
# The others choose one option or none.
INDEPENDENT = {"kinds", "link at first sight", "link"}


class Scorer(nn.Module):
    def __init__(self, shared: int, own: int, outputs: int) -> None:
        super().__init__()
        self.shared, self.own = nn.Linear(shared, HIDDEN + outputs, bias=False), nn.Linear(own, HIDDEN + outputs)
        self.rivals, self.second = nn.Linear(HIDDEN, SECOND, bias=False), nn.Linear(HIDDEN, SECOND)
        self.last = nn.Linear(SECOND, outputs)
        for layer in [self.shared, self.own]:
            layer.weight.data[HIDDEN:] = 0

    def forward(self, shared: Tensor, options: Tensor, question: Tensor) -> Tensor:
        """`question` has the row of `shared` that each option belongs to."""
        first = self.shared(shared)[question] + self.own(options)
        hidden = first[:, :HIDDEN].relu()
        index = question[:, None].expand_as(hidden)
        strongest = torch.zeros(len(shared), HIDDEN).scatter_reduce(0, index, hidden, "amax")
        second = self.rivals(F.dropout(strongest, DROPOUT))[question] + self.second(F.dropout(hidden, DROPOUT))
        logits: Tensor = self.last(second.relu()) + first[:, HIDDEN:]
        return logits


def starting_point(name: str, features: list[str], outputs: int) -> Tensor:
    """Weights that are added to the learned ones: the kinds start as the mean of the two text models' logits."""
    weights = torch.zeros(len(features), outputs)
    for model in ["n-grams", "encoder"] if name == "kinds" else []:
        weights[features.index(model) :][:outputs] = torch.eye(outputs) / 2
    return weights


def loss(name: str, logits: Tensor, answers: Tensor, question: Tensor) -> Tensor:
    if name in INDEPENDENT:
        return F.binary_cross_entropy_with_logits(logits, answers, reduction="none")[answers >= 0].sum()
    totals = torch.ones(BATCH).index_add(0, question, logits[:, 0].clamp(max=60).exp())
    return totals.log().sum() - (logits * answers).sum()


def fit(name: str, lessons: list[Lessons], seed: int) -> dict[str, Any]:
    torch.manual_seed(seed)
    shared, sizes, options, answers = (
        torch.tensor(np.concatenate([getattr(one, part) for one in lessons]))
        for part in ["shared", "sizes", "options", "answers"]
    )
    names, starts = lessons[0].names, sizes.cumsum(0) - sizes
    start = starting_point(name, names[1], answers.shape[1])
    offsets = options @ start

    # A feature that never varied gets no weight.
    mean, spread = torch.cat([shared.mean(0), options.mean(0)]), torch.cat([shared.std(0), options.std(0)])
    scale = (spread > 1e-4) / spread.clamp(min=0.3)
    split = shared.shape[1]
    shared, options = (shared - mean[:split]) * scale[:split], (options - mean[split:]) * scale[split:]

    model = Scorer(split, options.shape[1], answers.shape[1])
    optimiser = torch.optim.AdamW(model.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / 20, 1 - n / STEPS))
    for batch in torch.randint(len(sizes), (STEPS, BATCH)):
        counts = sizes[batch]
        question = torch.repeat_interleave(counts)
        taken = (starts[batch] - counts.cumsum(0) + counts)[question] + torch.arange(len(question))
        logits = model(shared[batch], options[taken], question) + offsets[taken]
        optimiser.zero_grad()
        (loss(name, logits, answers[taken], question) / BATCH).backward()
        optimiser.step()
        schedule.step()
    logging.info("fitted %s to %d questions", name, len(sizes))

    first = torch.cat([model.shared.weight, model.own.weight], 1).T * scale[:, None]
    bias = model.own.bias - mean @ first
    first[split:, HIDDEN:] += start
    second = torch.cat([model.rivals.weight, model.second.weight], 1).T
    outputs = zip(model.last.weight, first[:, HIDDEN:].T, model.last.bias + bias[HIDDEN:], strict=True)
    return {
        "features": names[0] + names[1],
        "first": [rounded(weights=first[:, at : at + SECOND], bias=bias[at : at + SECOND]) for at in [0, SECOND]],
        "second": rounded(weights=second, bias=model.second.bias),
        "outputs": [rounded(hidden=hidden, direct=direct, bias=own) for hidden, direct, own in outputs],
    }


def rounded(**tensors: Tensor) -> dict[str, Any]:
    return {name: value.double().round(decimals=3).tolist() for name, value in tensors.items()}
