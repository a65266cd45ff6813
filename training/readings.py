"""Has the reader's own code read a chat, and pairs each question that it asked with the right answer."""

import collections
import dataclasses
import json
import os
import pathlib
import subprocess
import zoneinfo
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

import examples
import story
from chats import HERE, Chat

Floats: TypeAlias = npt.NDArray[np.float32]
# An answer that is neither right nor wrong.
OPEN = -1.0
BUILD = "cargo build --features training --example replay --config profile.dev.package.daybook-cli.opt-level=2"
ONE_CORE = {"RAYON_NUM_THREADS": "1", "RTEN_NUM_THREADS": "1"}


@dataclasses.dataclass
class Lessons:
    """The questions that were put to one scorer."""

    # The names of the features that a question's options share, and of those that each has of its own.
    names: list[list[str]]
    # These two have a row for each question.
    shared: Floats
    sizes: npt.NDArray[np.int64]
    # These two have a row for each option.
    options: Floats
    answers: Floats


@dataclasses.dataclass
class Reading:
    chat: Chat
    settings: str
    reader: str = "builtin"
    # Keeps the ledger right whatever the reader makes of a message, for when it has no scorers yet.
    is_guided: bool = False
    weighs_matters: bool = False


@dataclasses.dataclass
class Result:
    lessons: dict[str, Lessons]
    entries: list[dict[str, Any]]
    matters: dict[str, Any]


def build() -> pathlib.Path:
    subprocess.run(BUILD.split(), cwd=HERE.parent, check=True)
    return HERE.parent / "target/debug/examples/replay"


def read(reading: Reading, weights: pathlib.Path, program: pathlib.Path, taught: set[str]) -> Result:
    """With the lessons of the scorers in `taught`. `weights` must not have seen the chat."""
    chat, config = reading.chat, reading.chat.config(reading.settings)
    folder = weights / chat.name
    folder.mkdir(exist_ok=True)
    truth = chat.config("nothing" if reading.settings == "nothing" else "full")
    job = {
        "weights": weights,
        "folder": folder,
        "config": json.dumps(config | {"reader": {"type": reading.reader}}, ensure_ascii=False),
        "messages": as_messages(chat),
        "is_guided": reading.is_guided,
        "true_config": json.dumps(truth, ensure_ascii=False) if reading.weighs_matters else None,
    }
    subprocess.run([program], input=json.dumps(job, default=str), text=True, check=True, env=os.environ | ONE_CORE)
    written = json.loads((folder / "questions.json").read_text())
    listed = {item["id"] for project in config.get("projects", []) for item in project["items"]}
    values = np.fromfile(folder / "features.f32", np.float32)
    found = lessons(written["questions"], values, Key(chat.messages, listed), taught)
    return Result(found, written["entries"], written["matters"])


def as_messages(chat: Chat) -> list[dict[str, Any]]:
    """As the archive holds them."""
    zone = zoneinfo.ZoneInfo(chat.studio["timezone"])
    ids: dict[int | None, str] = {m.n: f"jsonl:{m.chat}/{m.n}" for m in chat.messages}

    def written(m: story.Message) -> dict[str, Any]:
        text, files = examples.split(m.text)
        links = {"closes": [ids[n] for n in m.closes], "repeats": ids.get(m.repeats)}
        return {
            "id": ids[m.n],
            "account": m.author,
            "author": m.author,
            "at": m.at.replace(tzinfo=zone).isoformat(),
            "text": text,
            "files": files,
            "reply_to": ids.get(m.reply_to),
            "labels": {"kinds": m.kinds, "item": m.item, "due": m.due, "to": m.to, **links},
        }

    return [written(m) for m in chat.messages]


def number(message_id: str) -> int:
    return int(message_id.rsplit("/", 1)[1])


class Key:
    """A chat's right answers."""

    def __init__(self, messages: list[story.Message], listed_items: set[str]) -> None:
        self.messages, self.listed_items = {m.n: m for m in messages}, listed_items
        self.closed_at = {n: m.n for m in messages for n in m.closes}

    def answers(self, scorer: str, n: int, options: list[str]) -> list[list[float]]:
        """A row for each option, or nothing where the labels are silent."""
        m = self.messages[n]
        if scorer == "kinds":
            return [[kind in m.kinds for kind in story.KINDS]]
        if scorer.startswith("link"):
            return [self.link(m, self.messages[number(option)]) for option in options]
        if scorer == "end":
            return self.end(m, [self.messages[number(option)] for option in options])
        if scorer == "to":
            right, is_labelled = m.to, bool({"request", "blocker"} & set(m.kinds))
        else:
            right, is_labelled = m.item if m.item in self.listed_items else None, bool(m.kinds or m.item)
        return [[option == right] for option in options] if is_labelled and right in [None, *options] else []

    def link(self, m: story.Message, opener: story.Message) -> list[float]:
        first = opener.repeats or opener.n
        if set(opener.kinds) & story.OPENERS and self.closed_at.get(first, m.n) >= m.n:
            return [first in m.closes, first == m.repeats]
        # The thread is the reader's mistake: it never was one, or its end was missed. Later work on its item ends it.
        ends = {"unblocked", "approval"} if "blocker" in opener.kinds else {"delivery", "approval"}
        if ends & set(m.kinds) and m.item and m.item == opener.item:
            return [1, 0]
        return [OPEN if m.kinds or m.closes else 0, 0]

    def end(self, first: story.Message, later: list[story.Message]) -> list[list[float]]:
        """A thread ends where it is closed, and work that was shown where it is judged or shown anew."""
        if set(first.kinds) & story.OPENERS:
            end = self.closed_at.get(first.repeats or first.n)
        elif "delivery" in first.kinds and first.item:
            verdicts = [m for m in later if {"approval", "revision", "delivery"} & set(m.kinds)]
            end = next((m.n for m in verdicts if m.item == first.item and m.chat == first.chat), None)
        else:
            return []
        is_lost = end is not None and end <= later[-1].n and all(m.n != end for m in later)
        return [] if is_lost else [[m.n == end] for m in later]


def lessons(questions: list[dict[str, Any]], values: Floats, key: Key, taught: set[str]) -> dict[str, Lessons]:
    names: dict[str, list[list[str]]] = {}
    asked, at = collections.defaultdict(list), 0
    for question in questions:
        scorer, options = question["scorer"], question["options"]
        shared, own = map(len, names.setdefault(scorer, question["names"]))
        start, at = at + shared, at + shared + own * len(options)
        if scorer in taught and (answers := key.answers(scorer, number(question["message"]), options)):
            asked[scorer].append((values[start - shared : start], values[start:at].reshape(-1, own), answers))
    found = {}
    for scorer, rows in asked.items():
        of_all, of_each, right = zip(*rows, strict=True)
        sizes = np.array([len(one) for one in of_each])
        answered = np.concatenate(right, dtype=np.float32)
        found[scorer] = Lessons(names[scorer], np.stack(of_all), sizes, np.concatenate(of_each), answered)
    return found
