"""The labelled chats that the reader is trained on, and the settings that each may be read with."""

import dataclasses
import itertools
import pathlib
import random
import re
from typing import Any

import real
import story

HERE = pathlib.Path(__file__).parent
FOLDS = 2
# The chats that the starting encoder was tuned on. They are in no fold, since no model is without them.
SEEN = set((HERE / "seen.txt").read_text().split())


@dataclasses.dataclass
class Chat:
    name: str
    # "studio" for a story with clients or vendors, "community" for any other, or "real".
    group: str
    fold: int | None
    studio: dict[str, Any]
    messages: list[story.Message]

    def config(self, settings: str) -> dict[str, Any]:
        """daybook.yaml, with "full" settings, "few items", "no items" or "nothing"."""
        known = {"timezone": self.studio["timezone"], "lapse_days": 36500}
        if settings == "nothing":
            return known
        share, chance = {"full": 1.0, "few items": 0.5, "no items": 0.0}[settings], random.Random(self.name)
        projects = [
            project | {"items": [item for item in project["items"] if chance.random() < share]}
            for project in self.studio["projects"]
        ]
        return known | {"people": self.studio["people"], "projects": projects, "chats": self.studio["chats"]}


def folds(names: list[str]) -> list[int | None]:
    turns = itertools.cycle(range(FOLDS))
    return [None if name in SEEN else next(turns) for name in names]


def stories() -> list[Chat]:
    folders, found = sorted(path.parent for path in (HERE / "corpus").glob("*/studio.json")), []
    for folder, fold in zip(folders, folds([folder.name for folder in folders]), strict=True):
        studio, messages = story.load(folder)
        has_outsiders = any(chat["audience"] != "internal" for chat in studio["chats"])
        found.append(Chat(folder.name, "studio" if has_outsiders else "community", fold, studio, messages))
    return found


def with_mentions(messages: list[story.Message]) -> list[story.Message]:
    """IRC's `ana: done` is `@ana done` on today's platforms."""
    addressed = re.compile(rf"^({'|'.join(re.escape(name) for name in sorted({m.author for m in messages}))})[:,]")
    return [dataclasses.replace(m, text=addressed.sub(r"@\1", m.text)) for m in messages]


def in_turns(messages: list[story.Message]) -> list[story.Message]:
    """What takes a few lines in a row on IRC is one message elsewhere."""
    turns = []
    turn_of: dict[int | None, int] = {}
    for _, lines in itertools.groupby(messages, lambda m: (m.author, m.at.date(), m.at.hour, m.n // 4)):
        run = list(lines)
        first = run[0]
        turn_of.update({m.n: first.n for m in run})
        repeated = [turn_of[m.repeats] for m in run if m.repeats and m.repeats < first.n]
        turn = dataclasses.replace(
            first,
            text=" ".join(f"{m.text}." if m.text[-1:].isalnum() else m.text for m in run),
            reply_to=turn_of.get(first.reply_to),
            kinds=list(dict.fromkeys(kind for m in run for kind in m.kinds))[:2],
            due=next((m.due for m in run if m.due), None),
            closes=sorted({turn_of[n] for m in run for n in m.closes if n < first.n}),
            repeats=next(iter(repeated), None),
        )
        turns.append(turn)
    return turns


def of_stretch(name: str, fold: int | None, messages: list[story.Message]) -> Chat:
    return Chat(name, "real", fold, {"timezone": "UTC", "people": [], "projects": [], "chats": []}, messages)


def real_chats(clones: pathlib.Path) -> list[Chat]:
    """Each stretch as it was written, and as it would be today."""
    stretches, found = real.load(clones, held_out=False), []
    for stretch, fold in zip(stretches, folds([stretch.name for stretch in stretches]), strict=True):
        found.append(of_stretch(stretch.name, fold, stretch.messages))
        found.append(of_stretch(f"{stretch.name} in turns", fold, in_turns(with_mentions(stretch.messages))))
    return found
