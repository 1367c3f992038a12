"""Greedy set cover from statistics: take the harmless literal that leaves the fewest false positives."""

import math
from typing import Any

import numpy as np

from noisepac import Conjunction, Literal, Stat

Bit = tuple[int, int]  # (index, value) stands for x[index] == value


class Matches:
    """The point has all of the given bits, and the example has the given label."""

    def __init__(self, bits: list[Bit], label: int) -> None:
        self.columns = np.array([index for index, _ in bits], dtype=int)
        self.values = np.array([value for _, value in bits], dtype=int)
        self.label = label

    def __call__(self, x: Any, b: int) -> bool:
        return b == self.label and np.all(x[self.columns] == self.values)


def learn_few_literals(stat: Stat, n: int, k: int, epsilon: float) -> Conjunction:
    """False negatives and false positives each weigh at most epsilon/2."""
    limit = 2 * math.ceil(k * math.log(4 / epsilon))
    fine = epsilon / (5 * limit)  # a literal of the pool loses at most 2.5 fine of the positives
    coarse = epsilon / (8 * k)
    pool = [(i, v) for i in range(n) for v in (0, 1) if stat(Matches([(i, 1 - v)], 1), fine) <= 1.5 * fine]
    chosen: list[Bit] = []
    # A step takes the false positives from u to at most (1 - 1/k) u + 2 coarse,
    # so `limit` steps leave at most (epsilon/4)^2 + epsilon/4.
    left = stat(Matches(chosen, 0), coarse)
    while pool and len(chosen) < limit and left + coarse > epsilon / 2:
        left, best = min((stat(Matches([*chosen, bit], 0), coarse), bit) for bit in pool)
        chosen.append(best)
        pool.remove(best)
    return Conjunction([Literal(index, value == 1) for index, value in chosen])
