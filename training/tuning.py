"""Tunes the encoder. Each step has a piece of a story, a piece of real chat and some single messages."""

import dataclasses
import itertools
import logging
import random

import torch
import torch.nn.functional as F
from torch import Tensor, nn

import examples
import passages
import start
import tokens
from chats import Chat
from encoder import SIGNS, Batch, Encoder
from examples import OUTPUTS, Example
from passages import Passage

# How many messages of a story and of real chat a step has.
STORY, REAL = 100, 30
WORD_DROPOUT, HINT_DROPOUT = 0.05, 0.2
UNKNOWN_WORD = 100
LINK_WEIGHT, TOPIC_WEIGHT, SHARPNESS = 0.5, 0.3, 10.0
COMMON = {"request", "commitment", "delivery", "closes", *SIGNS}
# The rarer kinds count for so much more.
EMPHASIS = 2.0
NEVER = -1e4


@dataclasses.dataclass
class Course:
    # Lists of stories, each of which is gone through once.
    passes: list[list[Chat]]
    rate: float
    # The single messages, and how many of them a step has.
    singles: list[Example] = dataclasses.field(default_factory=examples.of_singles)
    singles_a_step: int = 12


class Teacher(nn.Module):
    """The encoder, with the parts that only its loss needs."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        # What nearness alone says for closing, for repeating and for having the same item.
        self.near = nn.Sequential(nn.Linear(passages.NEARNESS, 24), nn.ReLU(), nn.Linear(24, 3))
        self.no_item = nn.Parameter(torch.tensor(3.0))
        self.emphasis = nn.Buffer(torch.tensor([1.0 if name in COMMON else EMPHASIS for name in OUTPUTS + SIGNS]))

    def forward(self, parts: list[Passage]) -> Tensor:
        batch = self.blurred(parts[0].batch)
        for part in parts[1:]:
            batch = batch.followed_by(self.blurred(part.batch))
        logits, vectors = self.encoder(batch)
        sizes = [len(part.targets) for part in parts]
        costs = map(self.costs, parts, logits.split(sizes), vectors.split(sizes))
        return torch.stack([cost for own in costs for cost in own.values()]).sum() / 500

    def blurred(self, batch: Batch) -> Batch:
        """With a few words unknown, and now and then with the sides unknown, as on a first day."""
        hints = batch.hints.clone()
        hints[:, :4] *= torch.rand(len(hints), 1) > HINT_DROPOUT
        lost = (torch.rand(batch.ids.shape) < WORD_DROPOUT) & (batch.ids > tokens.SEP)
        return dataclasses.replace(batch, ids=batch.ids.masked_fill(lost, UNKNOWN_WORD), hints=hints)

    def costs(self, part: Passage, logits: Tensor, vectors: Tensor) -> dict[str, Tensor]:
        known, wanted = part.targets >= 0, part.targets.clamp(min=0)
        costs = {"kinds": F.binary_cross_entropy_with_logits(logits, wanted, known, None, None, "sum", self.emphasis)}
        if part.nearness is None:
            return costs
        count = len(part.nearness)
        if links := part.links:
            own = logits[:count, None, OUTPUTS.index("closes") : len(OUTPUTS)]
            fit = torch.einsum("mkv,ov->mok", vectors[:count, :2], vectors[links.openers, 2])
            odds = SHARPNESS * (fit - 0.5) + own / 2 + self.near(part.nearness[:, links.openers])[..., :2]
            cost = F.binary_cross_entropy_with_logits(odds, links.targets, links.is_open[..., None], reduction="sum")
            costs["links"] = LINK_WEIGHT * cost
        if topics := part.topics:
            odds = SHARPNESS * vectors[topics.rows, 3] @ vectors[:, 3].T
            odds = odds + F.pad(self.near(part.nearness[topics.rows])[..., 2], (0, len(vectors) - count))
            rivals, same = odds.masked_fill(~topics.is_rival, NEVER), odds.masked_fill(~topics.is_same, NEVER)
            has_item = topics.is_same.any(1)
            named = torch.where(has_item, same[:, count:].logsumexp(1), self.no_item)
            costs["names"] = TOPIC_WEIGHT * (rivals[:, count:].logsumexp(1).logaddexp(self.no_item) - named).sum()
            costs["topics"] = TOPIC_WEIGHT * ((rivals.logsumexp(1) - same.logsumexp(1)) * has_item).sum()
        return costs


def cut_up(chats: list[Chat], size: int, chance: random.Random) -> list[Passage]:
    parts = [part for chat in chats for part in passages.of_chat(chat, size, chance)]
    return chance.sample(parts, len(parts))


def tune(teacher: Teacher, course: Course, chats: list[Chat], seed: int) -> Teacher:
    """The lowest layer is left as it is, to save time."""
    chance, model, rate = random.Random(seed), teacher.encoder, course.rate
    told = [part for stories in course.passes for part in cut_up(stories, STORY, chance)]
    real = itertools.cycle(cut_up([chat for chat in chats if chat.group == "real"], REAL, chance))
    for kept in [model.places, model.hints, *model.norm.parameters(), *model.layers[0].parameters()]:
        kept.requires_grad_(False)
    groups = [
        *({"params": layer.parameters(), "lr": rate * 0.9**n} for n, layer in enumerate(reversed(model.layers))),
        {"params": model.vectors.parameters(), "lr": rate * 2},
        {"params": model.kinds.parameters(), "lr": rate * 8},
        {"params": [teacher.no_item, *teacher.near.parameters()], "lr": 0.02},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / 30, 1 - n / len(told)))
    for n, part in enumerate(told, 1):
        singles = passages.of_singles(chance.sample(course.singles, course.singles_a_step))
        teacher([part, next(real), singles]).backward()
        nn.utils.clip_grad_norm_(teacher.parameters(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if n % 50 == 0:
            logging.info("step %d of %d", n, len(told))
    return teacher


def sorted_out(chats: list[Chat]) -> tuple[list[Chat], list[Chat], list[Chat]]:
    """The studios' stories that are new to the starting encoder, the rest of those, and the communities'."""
    studios = [chat for chat in chats if chat.group == "studio"]
    new, seen = [chat for chat in studios if chat.fold is not None], [chat for chat in studios if chat.fold is None]
    return new, seen, [chat for chat in chats if chat.group == "community"]


def without_fold(chats: list[Chat], fold: int) -> Teacher:
    torch.manual_seed(fold)
    taught = [chat for chat in chats if chat.fold != fold]
    new, seen, communities = sorted_out(taught)
    passes = [new + seen[fold::2] + communities[fold::8], new + seen[1 - fold :: 2]]
    return tune(Teacher(start.load()), Course(passes, 2.5e-4), taught, fold)


def on_everything(chats: list[Chat], states: list[dict[str, Tensor]]) -> Teacher:
    """Goes on from the mean of the folds' models."""
    torch.manual_seed(len(states))
    teacher = Teacher(Encoder())
    teacher.load_state_dict({name: torch.stack([state[name] for state in states]).mean(0) for name in states[0]})
    new, seen, communities = sorted_out(chats)
    tune(teacher, Course([new + seen[::3] + communities[2::8]], 1.3e-4), chats, len(states))
    return nearer_to_life(teacher, chats)


def nearer_to_life(teacher: Teacher, chats: list[Chat]) -> Teacher:
    """The stories are terse and witty, and real chat is long and polite, so the plainest messages come last."""
    new, _, communities = sorted_out(chats)
    singles = examples.of_singles() + examples.of_singles("plain.txt")
    return tune(teacher, Course([new[::6] + communities[::2]], 9e-5, singles, 60), chats, 0)
