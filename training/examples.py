"""The corpus and the real messages as examples for the two text models."""

import dataclasses
import itertools
import pathlib
import random
import re
from collections.abc import Iterator

import real
import story
import tokens

HERE = pathlib.Path(__file__).parent
OUTPUTS = [*story.KINDS, "closes", "repeats"]
ATTACHMENT = re.compile(r"\[file: ([^\]]+)\]")
FOLDS = 2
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
    story: str
    n: int
    ids: list[int]
    hints: list[bool]
    # One for each of OUTPUTS, or for the kinds alone where there is no conversation to close or repeat anything in.
    targets: list[bool]
    links: list[int] = dataclasses.field(default_factory=list)

    @property
    def opens(self) -> bool:
        return any(self.targets[OUTPUTS.index(kind)] for kind in story.OPENERS)


def folders() -> list[pathlib.Path]:
    return sorted(path.parent for path in (HERE / "corpus").glob("*/studio.json"))


def fold(folder: pathlib.Path) -> int:
    return folders().index(folder) % FOLDS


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


def labelled(name: str, m: story.Message, ids: list[int], known: list[bool]) -> Example:
    targets = [kind in m.kinds for kind in story.KINDS] + [bool(m.closes), m.repeats is not None]
    return Example(name, m.n, ids, known, targets, m.closes + ([m.repeats] if m.repeats else []))


def of_story(folder: pathlib.Path) -> list[Example]:
    studio, messages = story.load(folder)
    sides = {person["id"]: person["side"] for person in studio["people"]}
    audiences = {chat["id"]: chat["audience"] for chat in studio["chats"]}
    names, chance = [person["name"] for person in studio["people"]], random.Random(folder.name)
    found = []
    for m in messages:
        text, files = split(cluttered(m.text, not m.kinds and not m.closes, names, chance))
        known = hints(sides[m.author], audiences[m.chat], m.reply_to is not None, files)
        found.append(labelled(folder.name, m, tokens.token_ids(text, files), known))
    return found


def of_real(name: str, messages: list[story.Message]) -> list[Example]:
    return [
        labelled(name, m, tokens.token_ids(m.text, []), hints("studio", "internal", m.reply_to is not None, []))
        for m in messages
    ]


def with_mentions(messages: list[story.Message]) -> list[story.Message]:
    """IRC's `ana: done` is `@ana done` on today's platforms."""
    addressed = re.compile(rf"^({'|'.join(re.escape(name) for name in sorted({m.author for m in messages}))})[:,]")
    return [dataclasses.replace(m, text=addressed.sub(r"@\1", m.text)) for m in messages]


def in_turns(messages: list[story.Message]) -> list[story.Message]:
    """What takes a few lines in a row on IRC is one message elsewhere."""
    turns, turn_of = [], {}
    for _, lines in itertools.groupby(messages, lambda m: (m.author, m.at.date(), m.at.hour, m.n // 4)):
        run = list(lines)
        turn_of.update({m.n: run[0].n for m in run})
        earlier = [turn_of[n] for m in run for n in m.closes if n < run[0].n]
        repeated = [turn_of[m.repeats] for m in run if m.repeats and m.repeats < run[0].n]
        text = " ".join(f"{m.text}." if m.text[-1:].isalnum() else m.text for m in run)
        kinds = [kind for m in run for kind in m.kinds]
        turns.append(
            dataclasses.replace(run[0], text=text, kinds=kinds, closes=earlier, repeats=next(iter(repeated), None))
        )
    return turns


def in_three_manners(stretch: real.Stretch) -> list[Example]:
    mentioning = with_mentions(stretch.messages)
    manners = [stretch.messages, mentioning, in_turns(mentioning)]
    return [example for n, messages in enumerate(manners) for example in of_real(f"{stretch.name} {n}", messages)]


@dataclasses.dataclass
class Single:
    """A message with no conversation."""

    kinds: list[str]
    where: str
    written: str

    def example(self, n: int) -> Example:
        text, files = split(self.written)
        known = hints(*PLACES[self.where], self.where == "r", files)
        targets = [kind in self.kinds for kind in story.KINDS]
        return Example(f"singles {n % 8}", n, tokens.token_ids(text, files), known, targets)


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


def load(without_fold: int | None = None) -> list[Example]:
    told = [example for folder in folders() if fold(folder) != without_fold for example in of_story(folder)]
    files = [list(singles(path)) for path in sorted((HERE / "singles").glob("*.txt"))]
    alone = [one for file in files for one in [*file, *buried(file)]]
    return told + [one.example(n) for n, one in enumerate(alone)]


def nearest_to_life(everything: list[Example]) -> list[Example]:
    """The plainest single messages twice, and a part of the rest so that it is not forgotten."""
    plain = [one.example(n) for n, one in enumerate(2 * list(singles(HERE / "singles/plain.txt")))]
    kept = {folder.name for folder in folders()[::4]} | {"singles 0", "singles 1"}
    return plain + [example for example in everything if example.story in kept]


def rehearsed(everything: list[Example]) -> list[Example]:
    """The part of the corpus that is mixed with real messages, so that a studio's chat is not forgotten."""
    kept = {folder.name for folder in folders()[1::2]} | {"singles 2", "singles 3"}
    return [example for example in everything if example.story in kept]
