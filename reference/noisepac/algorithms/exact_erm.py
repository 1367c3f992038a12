"""Exact ERM over all 3^n + 1 conjunctions. The problem is NP-hard, so the cost is exponential in n."""

from typing import Any

import numpy as np

from noisepac.concepts import Conjunction, Literal
from noisepac.parameters import out_of_range, whole
from noisepac.predicates.samples import as_rows

MAX_VARIABLES = 20
_TABLE_VARIABLES = 12


def best_conjunction(X: Any, y: Any, counts: Any = None, monotone: bool = False) -> Conjunction:
    """A conjunction with the fewest disagreements; row i stands for counts[i] examples.

    Accepting a row gains its positive examples and loses its negative ones, so the best conjunction is
    the subcube with the largest gain. The constant 0 gains nothing, and is not monotone.
    """
    X, y = as_rows(X), np.asarray(y)
    n = whole("n", X.shape[1], 1, MAX_VARIABLES)
    if counts is not None and not np.array_equal(counts, abs(np.asarray(counts, np.int64))):
        raise out_of_range("counts", counts, "whole numbers of at least 0")
    counts = np.ones(len(X), np.int64) if counts is None else np.asarray(counts, np.int64)
    for name, bits in ("X", X), ("y", y):
        if len(bits) != len(counts) or not ((bits == 0) | (bits == 1)).all():
            raise out_of_range(name, bits, f"{len(counts)} rows of bits")
    total = int(counts.sum())
    gains = np.zeros(2**n, np.int16 if total < 2**15 else np.int32 if total < 2**31 else np.int64)
    codes = X.astype(np.int64, copy=False) @ (1 << np.arange(n)[::-1])
    np.add.at(gains, codes, np.where(y, counts, -counts).astype(gains.dtype))
    found = _search(gains, 0, (True,) if monotone else (False, True), to_beat=-total - 1 if monotone else 0)
    return Conjunction(found[1] if found else [Literal(0), ~Literal(0)])


def _search(
    gains: np.ndarray, first: int, signs: tuple[bool, ...], to_beat: int
) -> tuple[int, list[Literal]] | None:
    """Branch on the variable `first` until the rest fit one table; drop branches that cannot win."""
    if gains[gains > 0].sum() <= to_beat:
        return None
    if len(gains) <= 2**_TABLE_VARIABLES:
        found = _best_in_table(gains, first, signs)
        return found if found[0] > to_beat else None
    halves = gains.reshape(2, -1)
    best = None
    for part, chosen in (halves[0] + halves[1], []), *((halves[int(s)], [Literal(first, s)]) for s in signs):
        if better := _search(part, first + 1, signs, to_beat):
            to_beat, best = better[0], (better[0], chosen + better[1])
    return best


def _best_in_table(gains: np.ndarray, first: int, signs: tuple[bool, ...]) -> tuple[int, list[Literal]]:
    """Sum over every subcube at once: each variable's two values become its choices, absent or fixed."""
    n = len(gains).bit_length() - 1
    table = gains.reshape(-1, 1)
    for _ in range(n):
        pairs = table.reshape(-1, 2, table.shape[-1])
        table = np.empty((len(pairs), 1 + len(signs), pairs.shape[2]), gains.dtype)
        np.add(pairs[:, 0], pairs[:, 1], out=table[:, 0])
        table[:, 1:] = pairs[:, 2 - len(signs) :]
        table = table.reshape(len(pairs), -1)
    winner = int(table.argmax())
    choices = np.unravel_index(winner, (1 + len(signs),) * n)
    return int(table[0, winner]), [Literal(first + j, signs[c - 1]) for j, c in enumerate(choices) if c]
