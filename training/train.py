#!/usr/bin/env python3
"""Makes all of the built-in reader's weights. Text models that are in the work folder already are not made again."""

import argparse
import collections
import concurrent.futures
import dataclasses
import functools
import json
import logging
import multiprocessing
import pathlib
import shutil
from typing import Any

import torch

import chats
import figures
import matters
import readings
import scorers
import text_models
from chats import Chat
from readings import Lessons, Reading, Result

SEED = 0
# How many times the scorers are fitted again to what they read.
ROUNDS = 3
WEIGHTS = ["encoder.onnx", "ngrams.bin", "words.bin", "vocab.txt", "scorers.json", "matters.json", "samples.jsonl"]
# One person's mailbox lacks most of the answers, and would teach the judge that nothing is answered.
ONE_SIDED = "atari"
OF_MESSAGES = {"item at first sight", "link at first sight", "item", "kinds", "link", "to"}
# What a chat is read with beside its best settings and the built-in reader, by turns.
LESSER = {
    "studio": [("full", "fast"), ("no items", "builtin"), ("few items", "builtin"), ("nothing", "builtin")],
    "community": [("nothing", "builtin")],
    "real": [("nothing", "fast")],
}
Readings = list[tuple[Reading, Result]]


def set_up() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # Sums come out differently on more threads.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


@dataclasses.dataclass
class Training:
    chats: list[Chat]
    work: pathlib.Path
    program: pathlib.Path
    pool: concurrent.futures.Executor
    scorers: dict[str, Any] = dataclasses.field(default_factory=dict)

    @property
    def folders(self) -> list[pathlib.Path]:
        """Of the weights that have not seen each fold, and last of those that have seen everything."""
        return [self.work / f"fold{fold}" for fold in range(chats.FOLDS + 1)]

    def make_text_models(self) -> None:
        for folds in [range(chats.FOLDS), [chats.FOLDS]]:
            jobs = []
            for fold in folds:
                folder, taught = self.folders[fold], [chat for chat in self.chats if chat.fold != fold]
                folder.mkdir(parents=True, exist_ok=True)
                text_models.write_words(self.chats, folder)
                if not (folder / "encoder.onnx").exists():
                    jobs.append(self.pool.submit(text_models.write_encoder, self.chats, fold, self.folders))
                if not (folder / "ngrams.bin").exists():
                    jobs.append(self.pool.submit(text_models.write_ngrams, taught, folder))
            for job in jobs:
                job.result()
        text_models.write_samples(self.folders[-1])

    def read(self, turn: int | None, taught: set[str], **how: Any) -> Readings:
        """Each chat that is in a fold, by the models that have not seen it. With a `turn`, in a lesser way too."""
        for folder in self.folders:
            (folder / "scorers.json").write_text(json.dumps(self.scorers, separators=(",", ":")) + "\n")
        unseen = [(chat, self.folders[chat.fold]) for chat in self.chats if chat.fold is not None]
        ways = [[Reading(chat, "nothing" if chat.group == "real" else "full", **how) for chat, _ in unseen]]
        if turn is not None:
            lesser = [
                LESSER[chat.group][(n // 2 + turn) % len(LESSER[chat.group])] for n, (chat, _) in enumerate(unseen)
            ]
            ways.append([Reading(chat, *way, **how) for (chat, _), way in zip(unseen, lesser, strict=True)])
        read = functools.partial(readings.read, program=self.program, taught=taught)
        done: Readings = []
        # Two readings of a chat share a cache, so they take turns.
        for some in ways:
            done += zip(some, self.pool.map(read, some, [folder for _, folder in unseen]), strict=True)
        return done

    def fit(self, done: Readings) -> None:
        lessons: dict[str, list[Lessons]] = collections.defaultdict(list)
        for _, result in done:
            for name, some in result.lessons.items():
                lessons[name].append(some)
        jobs = {name: self.pool.submit(scorers.fit, name, lessons[name], SEED) for name in sorted(lessons)}
        self.scorers |= {name: job.result() for name, job in jobs.items()}

    def make_scorers(self) -> None:
        """Each round's ledgers hold the mistakes of the round before, as they will in use."""
        self.fit(self.read(None, OF_MESSAGES, is_guided=True))
        for turn in range(ROUNDS):
            done = self.read(turn, OF_MESSAGES)
            figures.report(done)
            self.fit(done)

    def make_judge(self) -> None:
        self.fit(self.read(None, {"end"}, weighs_matters=True))
        done = self.read(ROUNDS, set(), weighs_matters=True)
        figures.report(done)
        evenings = [
            matters.Evening(reading, one["lines"], one["suspects"])
            for reading, result in done
            if not reading.chat.name.startswith(ONE_SIDED)
            for one in result.matters["evenings"]
        ]
        names = max((result.matters["names"] for _, result in done), key=len)
        (self.folders[-1] / "matters.json").write_text(matters.make(evenings, names))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=pathlib.Path, default=chats.HERE / "work", help="for clones and models")
    parser.add_argument("--out", type=pathlib.Path, default=chats.HERE.parent / "weights", help="for the weights")
    parser.add_argument("--program", type=pathlib.Path, help="the `replay` example, if it is built already")
    options = parser.parse_args()
    set_up()
    everything = chats.stories() + chats.real_chats(options.work / "clones")
    program = options.program or readings.build()
    with concurrent.futures.ProcessPoolExecutor(None, multiprocessing.get_context("spawn"), set_up) as pool:
        training = Training(everything, options.work.resolve(), program, pool)
        training.make_text_models()
        training.make_scorers()
        training.make_judge()
    options.out.mkdir(exist_ok=True)
    for name in WEIGHTS:
        shutil.copy(training.folders[-1] / name, options.out)
    logging.info("done: the weights are in %s", options.out)


if __name__ == "__main__":
    main()
