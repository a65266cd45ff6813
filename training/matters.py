"""Fits the trees that give the chance that what would be an alarm is a true one."""

import collections
import dataclasses
import json
import logging
import random
from typing import Any

import numpy as np
import scipy.optimize
import scipy.special
from sklearn.ensemble import HistGradientBoostingClassifier

from chats import FOLDS
from readings import Reading

# The least chances of an alarm and of a question, as in src/model/opinion.rs.
LIKELY, DOUBTFUL = 0.7, 0.25
QUESTIONS = 3
# A matter that stands for weeks would outweigh the rest, so about so many of its evenings are used.
EVENINGS = 6


@dataclasses.dataclass
class Evening:
    reading: Reading
    # How many lines the labels give, and a dictionary for each of the reader's suspects.
    lines: int
    suspects: list[dict[str, Any]]

    @property
    def group(self) -> str:
        return f"{self.reading.chat.group}, {self.reading.settings}, {self.reading.reader}"


def fit(evenings: list[Evening]) -> HistGradientBoostingClassifier:
    every = [((id(evening.reading), row["id"]), row) for evening in evenings for row in evening.suspects]
    counts, chance = collections.Counter(matter for matter, _ in every), random.Random(0)
    rows = [row for matter, row in every if chance.random() * counts[matter] < EVENINGS]
    model = HistGradientBoostingClassifier(
        max_iter=300,
        learning_rate=0.04,
        max_depth=6,
        min_samples_leaf=60,
        l2_regularization=30,
        max_features=0.15,
        max_bins=32,
        early_stopping=False,
        random_state=0,
    )
    return model.fit([row["features"] for row in rows], [row["is_true"] for row in rows])


def as_json(model: HistGradientBoostingClassifier, names: list[str], last_tree: list[float]) -> str:
    def branch(nodes: Any, place: int) -> Any:
        node = nodes[place]
        if node["is_leaf"]:
            return round(float(node["value"]), 4)
        split = [int(node["feature_idx"]), round(float(node["num_threshold"]), 5)]
        return [*split, branch(nodes, node["left"]), branch(nodes, node["right"])]

    trees = [branch(tree.nodes, 0) for (tree,) in model._predictors] + [last_tree]
    forest = {"features": names, "bias": round(model._baseline_prediction.item(), 4), "trees": trees}
    return json.dumps(forest, separators=(",", ":")) + "\n"


def cross_validate(evenings: list[Evening]) -> None:
    """Gives each suspect the chance of a model that has not seen its chat."""
    for fold in range(FOLDS):
        model = fit([evening for evening in evenings if evening.reading.chat.fold != fold])
        rows = [suspect for evening in evenings if evening.reading.chat.fold == fold for suspect in evening.suspects]
        for row, chance in zip(rows, model.predict_proba([row["features"] for row in rows])[:, 1], strict=True):
            row["chance"] = chance


def calibration(evenings: list[Evening], names: list[str]) -> list[float]:
    """A tree that takes off what the others overrate in a team's own chat, by the cross-validated chances."""
    feature = names.index("outsiders are listed")
    rows = [row for evening in evenings for row in evening.suspects if not row["features"][feature]]
    logits, true = scipy.special.logit([row["chance"] for row in rows]), sum(row["is_true"] for row in rows)
    shift = scipy.optimize.brentq(lambda shift: np.sum(scipy.special.expit(logits + shift)) - true, -9, 9)
    return [feature, 0.5, round(shift, 4), 0.0]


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
    for group in sorted({evening.group for evening in evenings}):
        its = [evening for evening in evenings if evening.group == group]
        for likely in [None, LIKELY - 0.1, LIKELY, LIKELY + 0.1]:
            logging.info("%-30s%-10s%s", group, f"from {likely:.2f}" if likely else "no judge", figures(its, likely))


def make(evenings: list[Evening], names: list[str]) -> str:
    cross_validate(evenings)
    report(evenings)
    return as_json(fit(evenings), names, calibration(evenings, names))
