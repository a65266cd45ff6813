"""A linear model over hashed runs of tokens. src/reader/builtin/ngrams.rs reads what this writes."""

import struct
from typing import TypeAlias

import numpy as np
import numpy.typing as npt
import scipy.sparse
from sklearn.linear_model import LogisticRegression

from examples import OUTPUTS, Example

BUCKETS = 75_000
STIFFNESS = 0.15
Weights: TypeAlias = npt.NDArray[np.float64]


def bucket(*parts: int) -> int:
    mixed = 0
    for part in parts:
        mixed = (mixed + part + 1) * 0x9E3779B1 % 2**32
        mixed ^= mixed >> 15
    return mixed % BUCKETS


def buckets(ids: list[int], hints: list[bool]) -> list[int]:
    found = {bucket(size, *ids[at : at + size]) for size in [1, 2] for at in range(len(ids) - size + 1)}
    found |= {bucket(3, first, third) for first, third in zip(ids, ids[2:], strict=False)}
    found |= {bucket(4, index, int(hint)) for index, hint in enumerate(hints)}
    return sorted(found | {bucket(5, len(ids).bit_length())})


def matrix(examples: list[Example]) -> scipy.sparse.csr_matrix:
    rows = [buckets(example.ids, example.hints) for example in examples]
    values = np.concatenate([np.full(len(row), len(row) ** -0.5) for row in rows])
    starts = np.cumsum([0, *map(len, rows)])
    return scipy.sparse.csr_matrix((values, np.concatenate(rows), starts), (len(rows), BUCKETS))


def train(examples: list[Example]) -> Weights:
    """A row for each bucket, and the biases last. Runs are scaled by how they lean, after Wang and Manning (2012)."""
    seen = matrix(examples)
    weights = np.zeros((BUCKETS + 1, len(OUTPUTS)))
    for output in range(len(OUTPUTS)):
        known = [row for row, example in enumerate(examples) if output < len(example.targets)]
        x, y = seen[known], np.array([examples[row].targets[output] for row in known])
        yes, no = (np.asarray((x[rows] > 0).sum(0))[0] for rows in [y, ~y])
        share = yes.sum() / no.sum()
        lean = 0.5 + np.abs(np.log((yes + 2 * share) / (no + 2) / share))
        model = LogisticRegression(C=1 / STIFFNESS, solver="liblinear", dual=True, tol=0.01, random_state=0)
        model.fit(x.multiply(lean).tocsr(), y)
        weights[:, output] = [*model.coef_[0] * lean, model.intercept_[0]]
    return weights


def logits(weights: Weights, examples: list[Example]) -> Weights:
    return np.asarray(matrix(examples) @ weights[:-1] + weights[-1])


def as_bytes(weights: Weights) -> bytes:
    """A step and a bias for each output as 32-bit floats, then each bucket's weights as signed bytes of steps."""
    steps = np.abs(weights[:-1]).max(0) / 127
    head = struct.pack(f"<{2 * len(OUTPUTS)}f", *steps, *weights[-1])
    return head + bytes(np.rint(weights[:-1] / steps).astype(np.int8).tobytes())


def from_bytes(written: bytes) -> Weights:
    steps, biases = np.frombuffer(written, "<f4", 2 * len(OUTPUTS)).reshape(2, -1)
    rows = np.frombuffer(written, np.int8, offset=8 * len(OUTPUTS)).reshape(-1, len(OUTPUTS))
    return np.vstack([rows * steps, biases]).astype(np.float64)
