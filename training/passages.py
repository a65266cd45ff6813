"""Runs of messages with all that the encoder is to learn from them, as tensors."""

import dataclasses
import datetime
import itertools
import random
from collections.abc import Iterator

import torch
from torch import Tensor

import examples
import story
from chats import Chat
from encoder import SIGNS, Batch
from examples import OUTPUTS, Example

UNKNOWN = -1.0
# A thread that is open for longer than this lasts.
LONG = datetime.timedelta(days=2)
# How many numbers say how two messages stand to each other.
NEARNESS = 7


@dataclasses.dataclass
class Links:
    """A row for each message, and a column for each that opens a thread."""

    openers: Tensor
    is_open: Tensor
    # Whether it closes the thread, and whether it repeats it.
    targets: Tensor


@dataclasses.dataclass
class Topics:
    """A row for each message that has labels, and a column for each message and then for each item's name."""

    rows: Tensor
    is_rival: Tensor
    is_same: Tensor


@dataclasses.dataclass
class Passage:
    # The messages, and then the items' names.
    batch: Batch
    targets: Tensor
    nearness: Tensor | None = None
    links: Links | None = None
    topics: Topics | None = None


def padded(rows: list[list[float]]) -> Tensor:
    return torch.tensor([row + [UNKNOWN] * (len(OUTPUTS) + len(SIGNS) - len(row)) for row in rows])


def of_singles(singles: list[Example]) -> Passage:
    return Passage(Batch.of(singles), padded([list(map(float, one.targets)) for one in singles]))


def of_chat(chat: Chat, size: int, chance: random.Random) -> Iterator[Passage]:
    """Runs of about `size`. Each has the earlier threads that it links to, and a few others that are still open."""
    messages, ends = chat.messages, {n: m for m in chat.messages for n in m.closes}
    lasts = {m.n: ends.get(m.n, messages[-1]).at - m.at > LONG for m in messages if opens(m)}
    lasts = {n: does for n, does in lasts.items() if does or n in ends}
    count = max(1, round(len(messages) / size))
    for start, end in itertools.pairwise(len(messages) * n // count for n in range(count + 1)):
        before, run = messages[:start], messages[start:end]
        kept = {n for m in run for n in [*m.closes, m.repeats]}
        others = [m.n for m in before if opens(m) and m.n not in kept and ends.get(m.n, messages[-1]).n > run[0].n]
        kept.update(chance.sample(others, min(len(others), size // 16)))
        yield of_run(dataclasses.replace(chat, messages=[m for m in before if m.n in kept] + run), lasts)


def of_run(chat: Chat, lasts: dict[int, bool]) -> Passage:
    items = [(project["id"], item) for project in chat.studio["projects"] for item in project["items"]]
    said, names = examples.of_chat(chat), [examples.of_item(item) for _, item in items]
    targets = []
    for m, example in zip(chat.messages, said, strict=True):
        has_item = m.item is not None if items and m.kinds else UNKNOWN
        targets.append([float(target) for target in [*example.targets, has_item, lasts.get(m.n, UNKNOWN)]])
    return Passage(
        Batch.of(said + names),
        padded(targets + [[] for _ in names]),
        nearness(chat),
        links(chat.messages),
        topics(chat, [(project, item["id"]) for project, item in items]) if items else None,
    )


def opens(m: story.Message) -> bool:
    return bool(story.OPENERS & set(m.kinds)) and m.repeats is None


def equal(rows: list[object], columns: list[object]) -> Tensor:
    """None equals nothing."""
    codes = {value: code for code, value in enumerate({*rows, *columns} - {None})}
    left, right = [codes.get(value, -1) for value in rows], [codes.get(value, -2) for value in columns]
    return torch.tensor(left)[:, None] == torch.tensor(right)


def chat_projects(chat: Chat) -> list[object]:
    projects = {one["id"]: one["project"] for one in chat.studio["chats"]}
    return [projects.get(m.chat) for m in chat.messages]


def nearness(chat: Chat) -> Tensor:
    """What the scorers will know anyway. With it given, the vectors are spent on what only the words can tell."""
    messages, projects = chat.messages, chat_projects(chat)
    authors: list[object] = [m.author for m in messages]
    minutes = torch.tensor([(m.at - messages[0].at).total_seconds() / 60 for m in messages])
    same_chat = equal([m.chat for m in messages], [m.chat for m in messages])
    places = same_chat.tril().sum(1)
    facts = [
        same_chat,
        equal(projects, projects),
        equal(authors, authors),
        equal(authors, [m.to for m in messages]),
        equal([m.reply_to for m in messages], [m.n for m in messages]),
        same_chat / (places[:, None] - places).clamp(min=1),
        (minutes[:, None] - minutes).abs().log1p() / 8,
    ]
    return torch.stack([fact.float() for fact in facts], -1)


def links(messages: list[story.Message]) -> Links | None:
    openers = [place for place, m in enumerate(messages) if opens(m)]
    if not openers:
        return None
    numbers, ends = [messages[place].n for place in openers], {n: m.n for m in messages for n in m.closes}
    own = torch.tensor([m.n for m in messages])[:, None]
    is_open = (own > torch.tensor(numbers)) & (own <= torch.tensor([ends.get(n, messages[-1].n) for n in numbers]))
    targets = [[[n in m.closes, n == m.repeats] for n in numbers] for m in messages]
    return Links(torch.tensor(openers), is_open, torch.tensor(targets).float())


def topics(chat: Chat, items: list[tuple[str, str]]) -> Topics:
    messages, projects, project_of = chat.messages, chat_projects(chat), {item: project for project, item in items}
    rows = [place for place, m in enumerate(messages) if m.kinds or m.item]
    theirs = [m.item for m in messages] + [item for _, item in items]
    is_same = equal([messages[place].item for place in rows], list(theirs))
    is_near = equal([projects[place] for place in rows], [project_of.get(item or "") for item in theirs])
    is_near |= torch.tensor([projects[place] is None for place in rows])[:, None]
    columns = torch.arange(len(theirs))
    is_known = (columns < torch.tensor(rows)[:, None]) | (columns >= len(messages))
    is_rival = (is_near | is_same) & is_known & torch.tensor([item is not None for item in theirs])
    return Topics(torch.tensor(rows), is_rival, is_same & is_rival)
