#!/usr/bin/env python3
"""Joins the labels in real/ to the messages that they are about: `real.py OUT` writes a folder for each stretch."""

import argparse
import dataclasses
import hashlib
import json
import pathlib

import archives
import story

HERE = pathlib.Path(__file__).parent
CLONES = HERE / "work/clones"
# Never trained on, so that they can measure the reader.
HELD_OUT = {"launchpad-dev", "ubuntu-release"}


@dataclasses.dataclass
class Stretch:
    source: str
    span: str
    messages: list[story.Message]

    @property
    def name(self) -> str:
        return f"{self.source}-{self.span}"


def heading(said: list[archives.Said]) -> str:
    """A labels file's first line, which ties its positions to one text."""
    digest = hashlib.sha256(json.dumps([one.text for one in said]).encode()).hexdigest()
    return f"# {len(said)} messages, sha256 {digest[:16]}"


def faults(stretch: Stretch) -> list[str]:
    people = [{"id": m.author} for m in stretch.messages]
    return story.faults({"people": people, "chats": [{"id": stretch.source}], "projects": []}, stretch.messages)


def join(path: pathlib.Path, clones: pathlib.Path) -> Stretch:
    source, span = path.parent.name, path.stem
    said = archives.stretch(source, span, clones)
    first, *lines = path.read_text().splitlines()
    if first != heading(said):
        raise SystemExit(f"{path} labels other messages than were fetched. For those it would start: {heading(said)}")
    labels = dict(line.split(" ", 1) for line in lines)
    stretch = Stretch(source, span, [])
    for n, one in enumerate(said, 1):
        cells = [n, f"{one.at:%Y-%m-%d %H:%M}", source, "", one.reply_to or "-", labels.get(str(n), "-"), ""]
        message = story.parse_line("|".join(map(str, cells)))
        stretch.messages.append(dataclasses.replace(message, author=one.author, text=one.text))
    if found := faults(stretch):
        raise SystemExit("\n".join(f"{path}: {fault}" for fault in found))
    return stretch


def load(clones: pathlib.Path, held_out: bool) -> list[Stretch]:
    paths = sorted((HERE / "real").glob("*/*.txt"))
    return [join(path, clones) for path in paths if (path.parent.name in HELD_OUT) == held_out]


def write(stretch: Stretch, folder: pathlib.Path) -> None:
    """`chat.jsonl` is for `daybook import`. `labels.tsv` has a row a message: id, kinds, due, closes and repeats."""
    chat, labels = [], []
    for m in stretch.messages:
        row = {"id": str(m.n), "chat": m.chat, "author": m.author, "at": f"{m.at.isoformat()}+00:00", "text": m.text}
        chat.append(json.dumps(row | ({"reply_to": str(m.reply_to)} if m.reply_to else {})) + "\n")
        fields = {"due": m.due, "closes": ",".join(map(str, m.closes)), "repeats": m.repeats}
        cells = [f"{name}={value}" if value else "-" for name, value in fields.items()]
        labels.append("\t".join([str(m.n), " ".join(m.kinds) or "-", *cells]) + "\n")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "chat.jsonl").write_text("".join(chat))
    (folder / "labels.tsv").write_text("".join(labels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=pathlib.Path)
    parser.add_argument("--clones", type=pathlib.Path, default=CLONES, help="where the sources are, or are cloned to")
    options = parser.parse_args()
    for group, held_out in [("train", False), ("held-out", True)]:
        for stretch in load(options.clones, held_out):
            write(stretch, options.out / group / stretch.name)
            with_kinds = sum(bool(m.kinds) for m in stretch.messages)
            print(f"{group}/{stretch.name}: {len(stretch.messages)} messages, {with_kinds} of some kind")


if __name__ == "__main__":
    main()
