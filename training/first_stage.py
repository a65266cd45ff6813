"""From the base model to a reader that knows the corpus, with its scorers."""

import collections
import concurrent.futures
import itertools
import json
import pathlib
import shutil

import torch

import encoder
import examples
import export
import ngrams
import readings
import scorers
import tokens

SEED = 0
FOLD_EPOCHS, FOLD_RATE = 3, 2.5e-4
FINAL_EPOCHS, FINAL_RATE = 1, 1.2e-4
THIN_RATE, LAST_RATE = 1.6e-4, 8e-5
ROUNDS, SCORER_EPOCHS = 5, 12


def folds(work: pathlib.Path) -> list[pathlib.Path]:
    return [work / f"fold{n}" for n in range(examples.FOLDS)]


def write_text_models(folder: pathlib.Path, model: encoder.Encoder, taught: list[examples.Example]) -> None:
    shutil.copyfile(tokens.base_file("vocab.txt"), folder / "vocab.txt")
    (folder / "ngrams.bin").write_bytes(ngrams.as_bytes(ngrams.train(taught)))
    (folder / "words.bin").write_bytes(export.as_words(model, taught))
    (folder / "encoder.onnx").write_bytes(export.as_onnx(model))


def half(folder: pathlib.Path, fold: int) -> encoder.Encoder:
    """From the base model, without one fold's stories."""
    torch.manual_seed(SEED)
    model, taught = encoder.Encoder(), examples.load(without_fold=fold)
    encoder.train(model, taught, FOLD_EPOCHS, FOLD_RATE, SEED + fold, folder)
    if not (folder / "encoder.onnx").exists():
        write_text_models(folder, model, taught)
    return model


def whole(work: pathlib.Path, halves: list[encoder.Encoder], taught: list[examples.Example]) -> encoder.Encoder:
    """From the mean of the halves."""
    torch.manual_seed(SEED)
    model, states = encoder.Encoder(), [one.state_dict() for one in halves]
    model.load_state_dict({name: torch.stack([one[name] for one in states]).mean(0) for name in states[0]})
    encoder.train(model, taught, FINAL_EPOCHS, FINAL_RATE, SEED + len(halves), work / "final")
    torch.manual_seed(SEED)
    encoder.thin(model, taught, SEED)
    encoder.train(model, taught, 1, THIN_RATE, SEED, work / "thin")
    encoder.train(model, examples.nearest_to_life(taught), 1, LAST_RATE, SEED, work / "last")
    return model


def read_all(work: pathlib.Path, turn: int) -> list[readings.Reading]:
    """Each story is read with text models that have not seen it: with all its settings, and with one lesser set."""
    lesser, guided = readings.SETTINGS[1:], turn == 0
    all_readings = [
        readings.Reading(folder, settings, work)
        for n, folder in enumerate(examples.folders(), turn)
        for settings in (["full"] if guided else ["full", lesser[n % len(lesser)]])
    ]

    def read_fold(fold: int) -> None:
        readings.read([one for one in all_readings if examples.fold(one.folder) == fold], folds(work)[fold], guided)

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


def train_scorers(work: pathlib.Path) -> None:
    """After the first round the ledger holds the reader's own mistakes, as it will in use."""
    readings.build()
    for fold in folds(work):
        (fold / "scorers.json").unlink(missing_ok=True)
    names: readings.FeatureNames = {}
    rounds = []
    for n in range(ROUNDS):
        rounds.append([lesson for one in read_all(work, n) for lesson in one.lessons(names)])
        # The first two are dropped when they can be, since each scorer saw the guesses of raw ones before it.
        fitted = fit_scorers(rounds[2:] or rounds[-1:], names)
        for fold in folds(work):
            (fold / "scorers.json").write_text(fitted)


def run(work: pathlib.Path, weights: pathlib.Path, taught: list[examples.Example]) -> bytes:
    """Writes the weights that the second stage leaves alone, and gives the encoder for it to go on from."""
    model = whole(work, [half(folder, n) for n, folder in enumerate(folds(work))], taught)
    train_scorers(work)
    shutil.copyfile(folds(work)[0] / "scorers.json", weights / "scorers.json")
    shutil.copyfile(tokens.base_file("vocab.txt"), weights / "vocab.txt")
    (weights / "words.bin").write_bytes(export.as_words(model, taught))
    return export.as_onnx(model)
