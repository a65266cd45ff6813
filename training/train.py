#!/usr/bin/env python3
"""Makes the built-in reader's weights. If it is stopped, the same command goes on from where it got to."""

import argparse
import hashlib
import json
import logging
import pathlib
import subprocess

import numpy as np
import onnxruntime
import torch

import encoder
import examples
import export
import first_stage
import ngrams
import real
import tokens

SEED, RATE = 0, 1.2e-4
# The encoder that the first stage made along with the committed scorers, as a blob in this repository's history.
FIRST_STAGE_ENCODER = "3990b0643e3f43c9dedfed2fb6f8ecd30818d88b"
SAMPLES = [
    ("Could you send the plates for SC_040 by Friday?", []),
    ("", ["harbor_sc040_comp_v003.mov", "notes.pdf"]),
    ("Zoë’s “café” cut is up 🎬🎬 https://a.example/x?y=1 :+1: :tada:\n\n```let x = 1;``` *done* ✔️ 𝄞", []),
    ("We are still waiting, and nothing can start. " * 20 + "Any news?", []),
]


def committed_encoder() -> bytes:
    shown = subprocess.run(["git", "-C", examples.HERE, "cat-file", "blob", FIRST_STAGE_ENCODER], capture_output=True)
    if shown.returncode:
        raise SystemExit("The first stage's encoder is not in this clone. Fetch all history, or pass --from-scratch.")
    return shown.stdout


def second_stage(start: bytes, corpus: list[examples.Example], work: pathlib.Path, weights: pathlib.Path) -> None:
    """Tunes both text models on real messages."""
    clones = work / "clones"
    taught = [one for stretch in real.load(clones, held_out=False) for one in examples.in_three_manners(stretch)]
    held_out = [one for part in real.load(clones, held_out=True) for one in examples.of_real(part.name, part.messages)]
    mixed = taught + examples.rehearsed(corpus)
    # Other labels or another start must not go on from this run's checkpoint.
    folder = work / f"real-{hashlib.sha256(start + repr((mixed, RATE)).encode()).hexdigest()[:8]}"
    torch.manual_seed(SEED)
    model = export.from_onnx(start)
    logging.info("kinds on the held-out sources, before: F1 %.3f", encoder.kinds_f1(model, held_out))
    encoder.train(model, mixed, 1, RATE, SEED, folder)
    logging.info("kinds on the held-out sources, after: F1 %.3f", encoder.kinds_f1(model, held_out))
    (weights / "ngrams.bin").write_bytes(ngrams.as_bytes(ngrams.train(corpus + taught)))
    (weights / "encoder.onnx").write_bytes(export.as_onnx(model))
    write_samples(model, weights)


def write_samples(model: encoder.Encoder, weights: pathlib.Path) -> None:
    """What the text models make of a few messages here, for the Rust tests to compare with."""
    session = onnxruntime.InferenceSession(weights / "encoder.onnx")
    linear = ngrams.from_bytes((weights / "ngrams.bin").read_bytes())
    lines = []
    for text, files in SAMPLES:
        one = examples.Example("", 0, tokens.token_ids(text, files), examples.hints("client", "", True, files), [])
        vectors, step = export.in_steps(model.words[one.ids], 127)
        given = {"words": (vectors * step).numpy(), "hints": np.array([one.hints], np.float32)}
        logits = {"encoder": session.run(None, given)[0], "ngrams": ngrams.logits(linear, [one])}
        short = {name: [round(float(x), 3) for x in rows[0, : len(examples.OUTPUTS)]] for name, rows in logits.items()}
        lines.append(json.dumps({"text": text, "files": files, "hints": one.hints, "tokens": one.ids, **short}) + "\n")
    (weights / "samples.jsonl").write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--from-scratch", action="store_true", help="do the first stage too, which makes the scorers")
    parser.add_argument("--work", type=pathlib.Path, default=examples.HERE / "work", help="for clones and checkpoints")
    parser.add_argument("--out", type=pathlib.Path, default=examples.HERE.parent / "weights", help="for the weights")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # Sums come out differently on more threads.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    options.out.mkdir(parents=True, exist_ok=True)
    corpus = examples.load()
    start = first_stage.run(options.work, options.out, corpus) if options.from_scratch else committed_encoder()
    second_stage(start, corpus, options.work, options.out)
    logging.info("done: the weights are in %s", options.out)


if __name__ == "__main__":
    main()
