"""How well the chats were read, for the log. The text models have not seen them, but the scorers have."""

import collections
import logging
from collections.abc import Iterator
from typing import Any

import story
from readings import Reading, Result, number


def pairs(reading: Reading, result: Result) -> Iterator[tuple[str, set[Any], set[Any]]]:
    """What was found and what was wanted, of each message's fields and of each evening's open threads."""
    entries = {number(entry["id"]): entry for entry in result.entries}
    first = {m.n: m.repeats or m.n for m in reading.chat.messages}
    found: set[int] = set()
    wanted: set[int] = set()
    last_of_day = {m.at.date(): m.n for m in reading.chat.messages}
    for m in reading.chat.messages:
        entry = entries.get(m.n, {"kinds": [], "closes": []})
        if story.OPENERS & set(entry["kinds"]) and not entry["repeats"]:
            found.add(m.n)
        if story.OPENERS & set(m.kinds) and not m.repeats:
            wanted.add(m.n)
        found -= set(map(number, entry["closes"]))
        wanted -= set(m.closes)
        if last_of_day[m.at.date()] == m.n:
            yield "open", {first[n] for n in found}, set(wanted)
        yield "kinds", set(entry["kinds"]), set(m.kinds)
        yield "closes", {first[number(closed)] for closed in entry["closes"]}, set(m.closes)
        if entry["kinds"] and m.kinds and reading.settings == "full":
            yield "item", {entry["item"]} - {None}, {m.item} - {None}
            yield "to", {entry["to"]} - {None}, {m.to} - {None}


def report(done: list[tuple[Reading, Result]]) -> None:
    right: collections.Counter[tuple[str, str]] = collections.Counter()
    total = right.copy()
    for reading, result in done:
        group = f"{reading.chat.group}, {reading.settings}, {reading.reader}"
        for field, found, wanted in pairs(reading, result):
            right[group, field] += 2 * len(found & wanted)
            total[group, field] += len(found) + len(wanted)
    for group in sorted({group for group, _ in total}):
        scores = [f"{key[1]} {right[key] / count:.3f}" for key, count in total.items() if key[0] == group and count]
        logging.info("%-30sF1: %s", group, ", ".join(scores))
