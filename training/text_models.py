"""Makes the two text models from some of the chats, and writes them to a folder of weights."""

import json
import pathlib
import shutil

import numpy as np
import onnxruntime
import torch

import encoder
import examples
import export
import ngrams
import tokens
import tuning
from chats import FOLDS, HERE, Chat

SAMPLES = [
    ("Could you send the plates for SC_040 by Friday?", []),
    ("", ["harbor_sc040_comp_v003.mov", "notes.pdf"]),
    ("Zoë’s “café” cut is up 🎬🎬 https://a.example/x?y=1 :+1: :tada:\n\n```let x = 1;``` *done* ✔️ 𝄞", []),
    ("We are still waiting, and nothing can start. " * 20 + "Any news?", []),
]


def write_encoder(chats: list[Chat], fold: int, folders: list[pathlib.Path]) -> None:
    """There is a folder for each fold, and a last one for the encoder that has seen them all."""
    if fold < FOLDS:
        teacher = tuning.without_fold(chats, fold)
    else:
        teacher = tuning.on_everything(chats, [torch.load(folder / "tuned.pt") for folder in folders[:FOLDS]])
    torch.save(teacher.state_dict(), folders[fold] / "tuned.pt")
    (folders[fold] / "encoder.onnx").write_bytes(export.as_onnx(teacher.encoder))


def write_ngrams(chats: list[Chat], weights: pathlib.Path) -> None:
    taught = examples.of_singles() + [example for chat in chats for example in examples.of_chat(chat)]
    (weights / "ngrams.bin").write_bytes(ngrams.as_bytes(ngrams.train(taught)))


def write_words(chats: list[Chat], weights: pathlib.Path) -> None:
    """They are the base model's, and large, so those that are committed are kept."""
    shutil.copyfile(tokens.base_file("vocab.txt"), weights / "vocab.txt")
    if (committed := HERE.parent / "weights/words.bin").exists():
        shutil.copyfile(committed, weights / "words.bin")
    else:
        corpus = [example for chat in chats for example in examples.of_chat(chat)]
        (weights / "words.bin").write_bytes(export.as_words(encoder.Encoder(), corpus))


def write_samples(weights: pathlib.Path) -> None:
    """What the text models make of a few messages here, for the Rust tests to compare with."""
    session = onnxruntime.InferenceSession(weights / "encoder.onnx")
    linear = ngrams.from_bytes((weights / "ngrams.bin").read_bytes())
    words, lines = encoder.Encoder().words, []
    for text, files in SAMPLES:
        one = examples.Example(tokens.token_ids(text, files), examples.hints("client", "", True, files), [])
        vectors, step = export.in_steps(words[one.ids], 127)
        given = {"words": (vectors * step).numpy(), "hints": np.array([one.hints], np.float32)}
        logits = {"encoder": session.run(None, given)[0], "ngrams": ngrams.logits(linear, [one])}
        short = {name: [round(float(x), 3) for x in rows[0, : len(examples.OUTPUTS)]] for name, rows in logits.items()}
        lines.append(json.dumps({"text": text, "files": files, "hints": one.hints, "tokens": one.ids, **short}) + "\n")
    (weights / "samples.jsonl").write_text("".join(lines))
