#!/usr/bin/env python3
"""Makes weights/matters.json: the chance that what would be an alarm is a true one.

The shipped text models have seen the corpus, and so make too few mistakes on it. Each chat is therefore read by the
`fast` reader with an n-gram model that has not seen it. A step whose result is in the work folder is not done again.
"""

import argparse
import dataclasses
import json
import pathlib
import random
import shutil
import subprocess
import zoneinfo
from typing import Any

import numpy as np
import numpy.typing as npt
from sklearn.ensemble import HistGradientBoostingClassifier

import examples
import ngrams
import readings
import real
import story

WEIGHTS = examples.HERE.parent / "weights"
FOLDS = 4
# How many versions of a story leave things undone, and the shares of ends that each leaves out.
CUTS, UNDONE, DEADLINES_UNDONE = 2, 0.04, 0.25
# The least chances of an alarm and of a question, as in src/model/opinion.rs.
LIKELY, DOUBTFUL = 0.7, 0.25
QUESTIONS = 3
Floats = npt.NDArray[np.float64]


@dataclasses.dataclass
class Chat:
    name: str
    # "studio", "no items", "left undone", "community" or "real".
    group: str
    fold: int
    config: dict[str, Any]
    true_config: dict[str, Any]
    messages: list[story.Message]

    def job(self, work: pathlib.Path) -> str:
        zone = zoneinfo.ZoneInfo(self.config["timezone"])
        job = {
            "output": str(self.output(work)),
            "config": json.dumps(self.config | {"reader": {"type": "fast"}}, ensure_ascii=False),
            "true_config": json.dumps(self.true_config, ensure_ascii=False),
            "messages": readings.as_messages(self.messages, zone, with_labels=True),
        }
        return json.dumps(job, default=str) + "\n"

    def output(self, work: pathlib.Path) -> pathlib.Path:
        return work / "evenings" / f"{self.name} {self.group}".replace(".", "_")


def left_undone(messages: list[story.Message], chance: random.Random) -> list[story.Message]:
    """The stories seldom let a thing drop. Here some threads never end, and their items are not heard of again."""
    by_number = {m.n: m for m in messages}
    dropped: set[int | None] = set()
    silent_items: set[str] = set()
    kept: list[story.Message] = []
    follows_gap: dict[str, bool] = {}
    for m in messages:
        is_chatter = not m.kinds and not m.closes
        ends_deadline = any("deadline" in by_number[n].kinds for n in m.closes) and "deadline" not in m.kinds
        is_cut = bool(m.closes) and chance.random() < (DEADLINES_UNDONE if ends_deadline else UNDONE)
        if is_cut and m.item:
            silent_items.add(m.item)
        if is_cut or m.item in silent_items or m.reply_to in dropped or (is_chatter and follows_gap.get(m.chat)):
            dropped.add(m.n)
        else:
            closes, repeats = [n for n in m.closes if n not in dropped], None if m.repeats in dropped else m.repeats
            kept.append(dataclasses.replace(m, closes=closes, repeats=repeats))
        follows_gap[m.chat] = m.n in dropped and not is_chatter
    return kept


def chats(clones: pathlib.Path) -> list[Chat]:
    found = []
    for n, folder in enumerate(examples.folders()):
        studio, messages = story.load(folder)
        config = {name: readings.Reading(folder, name, folder).config(studio) for name in readings.SETTINGS}
        if any(chat["audience"] != "internal" for chat in studio["chats"]):
            found.append(Chat(folder.name, "studio", n % FOLDS, config["full"], config["full"], messages))
            found.append(Chat(folder.name, "no items", n % FOLDS, config["no items"], config["full"], messages))
            for draw in range(CUTS):
                cut = left_undone(messages, random.Random(f"{folder.name} {draw}"))
                found.append(
                    Chat(f"{folder.name} {draw}", "left undone", n % FOLDS, config["full"], config["full"], cut)
                )
        else:
            found.append(Chat(folder.name, "community", n % FOLDS, config["nothing"], config["nothing"], messages))
    for n, stretch in enumerate(real.load(clones, held_out=False)):
        nothing = {"timezone": "UTC"}
        found.append(Chat(stretch.name, "real", n % FOLDS, nothing, nothing, stretch.messages))
    return found


def read(all_chats: list[Chat], clones: pathlib.Path, work: pathlib.Path, program: pathlib.Path) -> None:
    (work / "evenings").mkdir(parents=True, exist_ok=True)
    for fold in range(FOLDS):
        folder, own = work / f"fold{fold}", [chat for chat in all_chats if chat.fold == fold]
        if not (folder / "ngrams.bin").exists():
            unseen = {chat.name for chat in own}
            shutil.copytree(WEIGHTS, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("ngrams.bin", "*.onnx"))
            stretches = [stretch for stretch in real.load(clones, held_out=False) if stretch.name not in unseen]
            taught = [example for example in examples.load() if example.story not in unseen]
            taught += [example for stretch in stretches for example in examples.in_three_manners(stretch)]
            (folder / "ngrams.bin").write_bytes(ngrams.as_bytes(ngrams.train(taught)))
        jobs = "".join(chat.job(work) for chat in own if not chat.output(work).with_suffix(".json").exists())
        if jobs:
            subprocess.run([program, folder, "matters"], input=jobs, text=True, check=True)


@dataclasses.dataclass
class Evening:
    chat: Chat
    # How many lines the labels give, and a dictionary for each of the reader's suspects.
    lines: int
    suspects: list[dict[str, Any]]


def load(all_chats: list[Chat], work: pathlib.Path) -> tuple[list[str], list[Evening]]:
    names: list[str] = []
    evenings = []
    for chat in all_chats:
        written = json.loads(chat.output(work).with_suffix(".json").read_text())
        names = written["names"] or names
        evenings += [Evening(chat, one["lines"], one["suspects"]) for one in written["evenings"]]
    return names, evenings


def fit(evenings: list[Evening]) -> HistGradientBoostingClassifier:
    rows = [suspect for evening in evenings for suspect in evening.suspects]
    model = HistGradientBoostingClassifier(
        max_iter=250,
        learning_rate=0.04,
        max_depth=5,
        min_samples_leaf=60,
        l2_regularization=30,
        max_features=0.15,
        max_bins=32,
        early_stopping=False,
        random_state=0,
    )
    return model.fit([row["features"] for row in rows], [row["is_true"] for row in rows])


def as_json(model: HistGradientBoostingClassifier, names: list[str]) -> str:
    def branch(nodes: Any, place: int) -> Any:
        node = nodes[place]
        if node["is_leaf"]:
            return round(float(node["value"]), 4)
        split = [int(node["feature_idx"]), round(float(node["num_threshold"]), 5)]
        return [*split, branch(nodes, node["left"]), branch(nodes, node["right"])]

    trees = [branch(tree.nodes, 0) for (tree,) in model._predictors]
    forest = {"features": names, "bias": round(model._baseline_prediction.item(), 4), "trees": trees}
    return json.dumps(forest, separators=(",", ":")) + "\n"


def cross_validate(evenings: list[Evening]) -> None:
    """Gives each suspect the chance of a model that has not seen its chat."""
    for fold in range(FOLDS):
        model = fit([evening for evening in evenings if evening.chat.fold != fold])
        rows = [suspect for evening in evenings if evening.chat.fold == fold for suspect in evening.suspects]
        for row, chance in zip(rows, model.predict_proba([row["features"] for row in rows])[:, 1], strict=True):
            row["chance"] = chance


def figures(evenings: list[Evening], likely: float | None) -> str:
    """With no least chance, for all that would be listed with no judge."""
    shown = right = found = found_with_questions = 0
    for evening in evenings:
        today = [row for row in evening.suspects if not row["is_ahead"]]
        alarms = [row for row in today if (row["is_listed"] if likely is None else row["chance"] >= likely)]
        doubtful = [row for row in today if DOUBTFUL <= row["chance"] < (likely or 0)]
        questions = sorted(doubtful, key=lambda row: -row["chance"])[:QUESTIONS]
        shown += len(alarms)
        right += sum(row["is_true"] for row in alarms)
        found += len({line for row in alarms for line in row["lines"]})
        found_with_questions += len({line for row in alarms + questions for line in row["lines"]})
    wanted = sum(evening.lines for evening in evenings)
    recalls = f"recall {found / wanted:.3f}, with questions {found_with_questions / wanted:.3f}"
    return f"{shown:5} alarms, precision {right / max(shown, 1):.3f}, {recalls}"


def report(evenings: list[Evening]) -> None:
    for group in sorted({evening.chat.group for evening in evenings}):
        its = [evening for evening in evenings if evening.chat.group == group]
        for likely in [None, LIKELY - 0.1, LIKELY, LIKELY + 0.1]:
            print(f"{group:12}{'no judge' if likely is None else f'from {likely:.2f}':10}{figures(its, likely)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=pathlib.Path, default=examples.HERE / "work/matters")
    parser.add_argument("--clones", type=pathlib.Path, default=real.CLONES)
    parser.add_argument("--program", type=pathlib.Path, help="the `replay` example, if it is built already")
    options = parser.parse_args()
    if not options.program:
        readings.build()
    all_chats = chats(options.clones)
    read(all_chats, options.clones, options.work, options.program or readings.PROGRAM)
    names, evenings = load(all_chats, options.work)
    cross_validate(evenings)
    report(evenings)
    (WEIGHTS / "matters.json").write_text(as_json(fit(evenings), names))


if __name__ == "__main__":
    main()
