#!/usr/bin/env python3
"""Makes everything in weights/ from the corpus. A step whose result is in training/work/ is not done again."""

import collections
import concurrent.futures
import itertools
import json
import logging
import pathlib
import shutil

import numpy as np
import onnxruntime
import torch

import encoder
import examples
import export
import ngrams
import readings
import scorers
import tokens

SEED = 0
WORK, WEIGHTS = examples.HERE / "work", examples.HERE.parent / "weights"
FOLDS = [WORK / f"fold{n}" for n in range(examples.FOLDS)]
FOLD_EPOCHS, FOLD_RATE = 3, 2.5e-4
FINAL_EPOCHS, FINAL_RATE = 1, 1.2e-4
THIN_RATE, LAST_RATE = 1.6e-4, 8e-5
ROUNDS, SCORER_EPOCHS = 5, 12
SAMPLES = [
    ("Could you send the plates for SC_040 by Friday?", []),
    ("", ["harbor_sc040_comp_v003.mov", "notes.pdf"]),
    ("Zoë’s “café” cut is up 🎬🎬 https://a.example/x?y=1 :+1: :tada:\n\n```let x = 1;``` *done* ✔️ 𝄞", []),
    ("We are still waiting, and nothing can start. " * 20 + "Any news?", []),
]


def write_text_models(folder: pathlib.Path, model: encoder.Encoder, taught: list[examples.Example]) -> None:
    shutil.copyfile(tokens.base_file("vocab.txt"), folder / "vocab.txt")
    (folder / "ngrams.bin").write_bytes(ngrams.as_bytes(ngrams.train(taught)))
    (folder / "words.bin").write_bytes(export.as_words(model, taught))
    (folder / "encoder.onnx").write_bytes(export.as_onnx(model))


def tuned(
    folder: pathlib.Path, taught: list[examples.Example], parents: list[encoder.Encoder], seed: int
) -> encoder.Encoder:
    """From the base model, or from the mean of some that were tuned from it."""
    torch.manual_seed(SEED)
    model, saved = encoder.Encoder(), folder / "encoder.pt"
    folder.mkdir(parents=True, exist_ok=True)
    if saved.exists():
        model.load_state_dict(torch.load(saved))
    else:
        if parents:
            states = [parent.state_dict() for parent in parents]
            model.load_state_dict({name: torch.stack([one[name] for one in states]).mean(0) for name in states[0]})
        epochs, rate = (FINAL_EPOCHS, FINAL_RATE) if parents else (FOLD_EPOCHS, FOLD_RATE)
        encoder.train(model, taught, epochs, rate, seed)
        torch.save(model.state_dict(), saved)
    if not (folder / "encoder.onnx").exists():
        write_text_models(folder, model, taught)
    return model


def tune_further(folder: pathlib.Path, model: encoder.Encoder, taught: list[examples.Example], rate: float) -> None:
    saved = folder / "encoder.pt"
    folder.mkdir(exist_ok=True)
    if saved.exists():
        model.load_state_dict(torch.load(saved))
    else:
        encoder.train(model, taught, 1, rate, SEED)
        torch.save(model.state_dict(), saved)


def finish(model: encoder.Encoder, taught: list[examples.Example]) -> None:
    torch.manual_seed(SEED)
    encoder.thin(model, taught, SEED)
    tune_further(WORK / "thin", model, taught, THIN_RATE)
    tune_further(WORK / "last", model, examples.nearest_to_life(taught), LAST_RATE)
    write_text_models(WORK / "last", model, taught)


def read_all(folders: list[pathlib.Path], turn: int) -> list[readings.Reading]:
    """Each story is read with text models that have not seen it: with all its settings, and with one lesser set."""
    lesser, guided = readings.SETTINGS[1:], turn == 0
    all_readings = [
        readings.Reading(folder, settings, WORK)
        for n, folder in enumerate(folders, turn)
        for settings in (["full"] if guided else ["full", lesser[n % len(lesser)]])
    ]

    def read_fold(fold: int) -> None:
        readings.read([one for one in all_readings if examples.fold(one.folder) == fold], FOLDS[fold], guided)

    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(read_fold, range(examples.FOLDS)))
    return all_readings


def fit_scorers(rounds: list[list[tuple[str, readings.Lesson]]], names: readings.FeatureNames) -> str:
    lessons = collections.defaultdict(list)
    for scorer, lesson in itertools.chain(*rounds):
        lessons[scorer].append(lesson)
    epochs = SCORER_EPOCHS // len(rounds)
    fitted = {name: scorers.fit(name, names[name], lessons[name], epochs, SEED) for name in sorted(lessons)}
    return json.dumps(fitted, separators=(",", ":")) + "\n"


def train_scorers(folders: list[pathlib.Path]) -> None:
    """After the first round the ledger holds the reader's own mistakes, as it will in use."""
    readings.build()
    for fold in FOLDS:
        (fold / "scorers.json").unlink(missing_ok=True)
    names: readings.FeatureNames = {}
    rounds = []
    for n in range(ROUNDS):
        rounds.append([lesson for one in read_all(folders, n) for lesson in one.lessons(names)])
        # The first two are dropped when they can be, since each scorer saw the guesses of raw ones before it.
        fitted = fit_scorers(rounds[2:] or rounds[-1:], names)
        for fold in FOLDS:
            (fold / "scorers.json").write_text(fitted)


def write_samples(model: encoder.Encoder) -> None:
    """What the text models make of a few messages here, for the Rust tests to compare with."""
    session = onnxruntime.InferenceSession(WEIGHTS / "encoder.onnx")
    linear = ngrams.from_bytes((WEIGHTS / "ngrams.bin").read_bytes())
    lines = []
    for text, files in SAMPLES:
        one = examples.Example("", 0, tokens.token_ids(text, files), examples.hints("client", "", True, files), [])
        vectors, step = export.in_steps(model.words[one.ids], 127)
        given = {"words": (vectors * step).numpy(), "hints": np.array([one.hints], np.float32)}
        logits = {"encoder": session.run(None, given)[0], "ngrams": ngrams.logits(linear, [one])}
        short = {name: [round(float(x), 3) for x in rows[0, : len(examples.OUTPUTS)]] for name, rows in logits.items()}
        lines.append(json.dumps({"text": text, "files": files, "hints": one.hints, "tokens": one.ids, **short}) + "\n")
    (WEIGHTS / "samples.jsonl").write_text("".join(lines))


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # Sums come out differently on more threads.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    halves = [tuned(folder, examples.load(without_fold=n), [], SEED + n) for n, folder in enumerate(FOLDS)]
    taught = examples.load()
    final = tuned(WORK / "final", taught, halves, SEED + len(FOLDS))
    finish(final, taught)
    train_scorers(examples.folders())
    for made in [
        *(WORK / "last" / name for name in ["vocab.txt", "words.bin", "ngrams.bin", "encoder.onnx"]),
        FOLDS[0] / "scorers.json",
    ]:
        shutil.copyfile(made, WEIGHTS / made.name)
    write_samples(final)


if __name__ == "__main__":
    main()
