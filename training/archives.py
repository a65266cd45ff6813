"""Reads stretches of messages out of the public repositories that hold real chat and mail."""

import contextlib
import dataclasses
import datetime
import html
import json
import pathlib
import re
import sqlite3
import subprocess
from collections.abc import Callable, Iterator

IRC_LINE = re.compile(r"\[(\d+):(\d+)\] <([^>]+)> (.*\S)")
BOTS = {"_mup_", "mup", "queuebot", "ubot2", "ubot2`", "ubottu", "kompewter", "DuraLogBot"}
UBUNTU_LOGS = "test/unit-test/test_lib/test_in_out/data/log"
# Lists for the whole firm, which carry small ads and notices.
NOTICE_BOARDS = re.compile("junk|everybody", re.IGNORECASE)


@dataclasses.dataclass
class Said:
    at: datetime.datetime
    author: str
    text: str
    # The position in the stretch, counted from 1.
    reply_to: int | None = None


@dataclasses.dataclass
class Clone:
    folder: pathlib.Path
    commit: str

    def file(self, path: str) -> bytes:
        return subprocess.check_output(["git", "-C", self.folder, "show", f"{self.commit}:{path}"])


def days(span: str) -> list[datetime.datetime]:
    first, last = map(datetime.datetime.fromisoformat, span.split(".."))
    return [first + datetime.timedelta(n) for n in range((last - first).days + 1)]


def irc(log: str, day: datetime.datetime) -> Iterator[Said]:
    for line in log.split("\n"):
        if (found := IRC_LINE.match(line)) and found[3] not in BOTS:
            yield Said(day.replace(hour=int(found[1]), minute=int(found[2])), found[3], found[4].strip())


def duraspace(clone: Clone, source: str, span: str) -> Iterator[Said]:
    for day in days(span):
        page = clone.file(f"original-logs/{day:%Y-%m-%d}.log").decode(errors="replace")
        yield from irc(html.unescape(re.sub(r"<[^>]*>", "", page)), day)


def ubuntu(clone: Clone, source: str, span: str) -> Iterator[Said]:
    for day in days(span):
        yield from irc(clone.file(f"{UBUNTU_LOGS}/{day:%Y/%m/%d}/#{source}.txt").decode(errors="replace"), day)


def atari(clone: Clone, source: str, span: str) -> Iterator[Said]:
    """As in daybook's own import, only a thread's first mail starts with its subject."""
    within = days(span)
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(clone.file("atari_archive_db.sqlite"))
        columns = "thread_id, sender, recipient, sent_at, ifnull(subject, ''), ifnull(body, '')"
        rows = database.execute(f"select {columns} from messages order by sent_at, id").fetchall()
    latest: dict[int, int] = {}
    count = 0
    for thread, sender, recipient, sent, subject, body in rows:
        at = datetime.datetime.fromisoformat(sent).replace(second=0, microsecond=0)
        if within[0].date() <= at.date() <= within[-1].date() and not NOTICE_BOARDS.search(recipient):
            written = body if thread in latest else f"{subject}\n\n{body}"
            paragraphs = [" ".join(part.split()) for part in re.split(r"\n\s*\n", written) if part.strip()]
            yield Said(at, sender.split(":")[-1].title(), "\n".join(paragraphs), latest.get(thread))
            count += 1
            latest[thread] = count


def ami(clone: Clone, source: str, span: str) -> Iterator[Said]:
    """The transcripts have no times, so each meeting gets a day, and its turns are ten seconds apart."""
    for day, meeting in enumerate(span.split(",")):
        turns = json.loads(clone.file(f"data/Product/all/{meeting}.json"))["meeting_transcripts"]
        for n, turn in enumerate(turns):
            words = " ".join(re.sub(r"\{\w+\}|\b(?:[Uu]h|[Uu]m)\b(?: ,)?|_", "", turn["content"]).split())
            if text := re.sub(r" (?=[,.?!])", "", words).lstrip(",. "):
                at = datetime.datetime(2005, 1, 3, 10) + datetime.timedelta(days=day, seconds=10 * n)
                yield Said(at, turn["speaker"], text)


@dataclasses.dataclass
class Archive:
    repository: str
    commit: str
    read: Callable[[Clone, str, str], Iterator[Said]]


UBUNTU = Archive("prasadtalasila/IRCLogParser", "e7ec0b9de8c7", ubuntu)
SOURCES = {
    "ami": Archive("Yale-LILY/QMSum", "83d7768c1f2b", ami),
    "atari": Archive("voberoi/atariemailarchive-data", "e8aebf19292a", atari),
    "duraspace": Archive("duraspace/irclogs", "41b63d8f1dde", duraspace),
    "juju-gui": UBUNTU,
    "launchpad-dev": UBUNTU,
    "ubuntu-release": UBUNTU,
}


def stretch(source: str, span: str, clones: pathlib.Path) -> list[Said]:
    """Clones the source's repository into `clones`, unless it is there."""
    archive = SOURCES[source]
    folder = clones / archive.repository.split("/")[1]
    if not folder.exists():
        subprocess.run(["git", "clone", "--bare", f"https://github.com/{archive.repository}", folder], check=True)
    return list(archive.read(Clone(folder, archive.commit), source, span))
