"""Has the reader's own code read the stories, and pairs each question that it asked with the right answer."""

import dataclasses
import json
import pathlib
import subprocess
import zoneinfo
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

import examples
import story

Floats: TypeAlias = npt.NDArray[np.float32]
# For each scorer, the features that its options share and those that each has of its own.
FeatureNames = dict[str, list[list[str]]]
# An answer that is neither right nor wrong.
OPEN = -1.0
BUILD = "cargo build --features training --example replay --config profile.dev.package.daybook-cli.opt-level=2"
PROGRAM = examples.HERE.parent / "target/debug/examples/replay"
# How much daybook.yaml says.
SETTINGS = ["full", "fast", "no items", "nothing"]


@dataclasses.dataclass
class Lesson:
    shared: Floats
    # These two have a row for each option.
    options: Floats
    answers: Floats


@dataclasses.dataclass
class Reading:
    """One story, read with one of SETTINGS."""

    folder: pathlib.Path
    settings: str
    work: pathlib.Path

    @property
    def output(self) -> pathlib.Path:
        return self.work / "readings" / f"{self.folder.name} {self.settings}"

    def config(self, studio: dict[str, Any]) -> dict[str, Any]:
        known = {"timezone": studio["timezone"], "lapse_days": 36500}
        if self.settings == "nothing":
            return known
        projects = [{**one, "items": []} if self.settings == "no items" else one for one in studio["projects"]]
        reader = {"type": "fast" if self.settings == "fast" else "builtin"}
        return known | {"people": studio["people"], "projects": projects, "chats": studio["chats"], "reader": reader}

    def job(self, guided: bool) -> str:
        studio, messages = story.load(self.folder)
        zone = zoneinfo.ZoneInfo(studio["timezone"])
        job = {"output": self.output, "config": json.dumps(self.config(studio), ensure_ascii=False)}
        return json.dumps(job | {"messages": as_messages(messages, zone, with_labels=guided)}, default=str) + "\n"

    def lessons(self, names: FeatureNames) -> Iterator[tuple[str, Lesson]]:
        """Each with its scorer. `names` is filled in on the way."""
        key = Key(story.load(self.folder)[1])
        values, at = np.fromfile(self.output.with_suffix(".f32"), np.float32), 0
        for question in json.loads(self.output.with_suffix(".json").read_text())["questions"]:
            scorer, options = question["scorer"], question["options"]
            shared, own = map(len, names.setdefault(scorer, question["names"]))
            start, at = at + shared, at + shared + own * len(options)
            if answers := key.answers(scorer, number(question["message"]), options):
                rows = values[start:at].reshape(-1, own)
                yield scorer, Lesson(values[start - shared : start], rows, np.array(answers, np.float32))


def as_messages(messages: list[story.Message], zone: zoneinfo.ZoneInfo, with_labels: bool) -> list[dict[str, Any]]:
    """As the archive holds them."""
    ids: dict[int | None, str] = {m.n: f"jsonl:{m.chat}/{m.n}" for m in messages}

    def written(m: story.Message) -> dict[str, Any]:
        text, files = examples.split(m.text)
        links = {"closes": [ids[n] for n in m.closes], "repeats": ids.get(m.repeats)}
        labels = {"kinds": m.kinds, "item": m.item, "due": m.due, "to": m.to, **links}
        return {
            "id": ids[m.n],
            "account": m.author,
            "author": m.author,
            "at": m.at.replace(tzinfo=zone).isoformat(),
            "text": text,
            "files": files,
            "reply_to": ids.get(m.reply_to),
            "labels": labels if with_labels else None,
        }

    return [written(m) for m in messages]


def number(message_id: str) -> int:
    return int(message_id.rsplit("/", 1)[1])


class Key:
    """A story's right answers."""

    def __init__(self, messages: list[story.Message]) -> None:
        self.messages = {m.n: m for m in messages}
        self.closed_at = {n: m.n for m in messages for n in m.closes}

    def answers(self, scorer: str, n: int, options: list[str]) -> list[list[float]]:
        """A row for each option, or nothing where the labels are silent."""
        m = self.messages[n]
        if scorer == "kinds":
            return [[kind in m.kinds for kind in story.KINDS]]
        if scorer.startswith("link"):
            return [self.link(m, self.messages[number(option)]) for option in options]
        if scorer == "to":
            right, is_labelled = m.to, bool({"request", "blocker"} & set(m.kinds))
        else:
            right, is_labelled = m.item, bool(m.kinds or m.closes)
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


def build() -> None:
    subprocess.run(BUILD.split(), cwd=examples.HERE.parent, check=True)


def read(readings: list[Reading], weights: pathlib.Path, guided: bool) -> None:
    """`guided` keeps the ledger right whatever the reader makes of a message, for when it has no scorers yet."""
    for reading in readings:
        reading.output.parent.mkdir(exist_ok=True)
    (weights / ".daybook").mkdir(exist_ok=True)
    jobs = "".join(reading.job(guided) for reading in readings)
    subprocess.run([PROGRAM, weights], input=jobs, text=True, check=True)
