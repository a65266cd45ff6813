"""The chats and the single messages as examples for the two text models."""

import dataclasses
import pathlib
import random
import re
from collections.abc import Iterator
from typing import Any

import story
import tokens
from chats import HERE, Chat

OUTPUTS = [*story.KINDS, "closes", "repeats"]
ATTACHMENT = re.compile(r"\[file: ([^\]]+)\]")
# A side and an audience for each letter that a single message's line may start with.
PLACES = {
    "i": ("studio", "internal"),
    "r": ("studio", "internal"),
    "s": ("studio", "client"),
    "c": ("client", "client"),
    "v": ("vendor", "vendor"),
}
EVERYDAY = {"none", "request", "commitment", "delivery"}
SNAPSHOTS = [
    "image.png",
    "Screenshot 2023-{m:02}-{d:02} at {d}.{m}.png",
    "Screen Shot 2021-{m:02}-{d:02} at {m}.{d} PM.png",
    "Screenshot from 2022-{m:02}-{d:02}.png",
    "IMG_{n}.jpg",
    "PXL_2024{m:02}{d:02}_{n}.jpg",
    "2023{m:02}{d:02}_{n}.jpg",
    "Image from iOS.jpg",
]


@dataclasses.dataclass
class Example:
    ids: list[int]
    hints: list[bool]
    # One for each of OUTPUTS, or for the kinds alone where there is no conversation to close or repeat anything in.
    targets: list[bool]


def split(text: str) -> tuple[str, list[str]]:
    """A story's text as the message's words and its files."""
    return ATTACHMENT.sub("", text).strip(), ATTACHMENT.findall(text)


def hints(side: str, audience: str, reply: bool, files: list[str]) -> list[bool]:
    return [side == "client", side == "vendor", audience == "client", audience == "vendor", reply, bool(files)]


def cluttered(written: str, is_chatter: bool, names: list[str], chance: random.Random) -> str:
    """In the stories nearly every file and link is a delivery, and nearly every mention a request. Not so in life."""
    draw = chance.random()
    if "@" not in written and chance.random() < (0.4 if is_chatter and "?" in written else 0.08):
        written = f"@{chance.choice(names)} {written}"
    if is_chatter and draw < 0.06:
        name = chance.choice(SNAPSHOTS).format(m=chance.randint(1, 12), d=chance.randint(1, 28), n=int(draw * 1e5))
        return f"{written if draw > 0.01 else ''} [file: {name}]"
    if is_chatter and draw > 0.9:
        return written.rstrip(".") + chance.choice([" ", ": ", "\n", ", see "]) + "https://a.example"
    return written


def of_chat(chat: Chat) -> list[Example]:
    sides = {person["id"]: person["side"] for person in chat.studio["people"]}
    audiences = {one["id"]: one["audience"] for one in chat.studio["chats"]}
    names, chance = [person["name"] for person in chat.studio["people"]], random.Random(chat.name)
    found = []
    for m in chat.messages:
        is_chatter = not m.kinds and not m.closes
        text, files = split(m.text if chat.group == "real" else cluttered(m.text, is_chatter, names, chance))
        known = hints(sides.get(m.author, ""), audiences.get(m.chat, ""), m.reply_to is not None, files)
        targets = [kind in m.kinds for kind in story.KINDS] + [bool(m.closes), m.repeats is not None]
        found.append(Example(tokens.token_ids(text, files), known, targets))
    return found


def of_item(item: dict[str, Any]) -> Example:
    """As src/reader/builtin/names.rs describes an item."""
    description = f"{', '.join([item['name'], *item['aliases']])} ({item['type']})"
    return Example(tokens.token_ids(description, []), hints("", "", False, []), [])


@dataclasses.dataclass
class Single:
    """A message with no conversation."""

    kinds: list[str]
    where: str
    written: str

    def example(self) -> Example:
        text, files = split(self.written)
        known = hints(*PLACES[self.where], self.where == "r", files)
        targets = [kind in self.kinds for kind in story.KINDS]
        return Example(tokens.token_ids(text, files), known, targets)


def singles(path: pathlib.Path) -> Iterator[Single]:
    """`# KINDS` heads a group, and a line is `WHERE TEXT`: see README.md."""
    kinds: list[str] = []
    for n, line in enumerate(path.read_text().splitlines(), 1):
        if line.startswith("#"):
            kinds = line.split()[1:]
            if not set(kinds) <= {*story.KINDS, "none"}:
                raise SystemExit(f"{path.name}:{n}: unknown kind")
        elif line:
            where, written = line.split(" ", 1)
            yield Single(kinds, where, written.replace("\\n", "\n"))


def buried(told: list[Single]) -> Iterator[Single]:
    """In real chat the sentence that matters often stands among others that do not."""
    chance = random.Random(len(told))
    chatter = [one.written for one in told if one.kinds == ["none"] and len(one.written.split()) <= 30]
    for one in told:
        if set(one.kinds) <= EVERYDAY and len(one.written.split()) <= 35:
            parts = [one.written, *chance.sample(chatter, chance.choice([1, 1, 2]))]
            chance.shuffle(parts)
            sentences = [f"{part}." if part[-1].isalnum() else part for part in parts]
            yield dataclasses.replace(one, written=chance.choice([" ", " ", "\n"]).join(sentences))


def of_singles(pattern: str = "*.txt") -> list[Example]:
    files = [list(singles(path)) for path in sorted((HERE / "singles").glob(pattern))]
    return [one.example() for file in files for one in [*file, *buried(file)]]
