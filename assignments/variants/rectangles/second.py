"""Cut each axis into quantile slabs, and bisect for the last cut with few positives beyond it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from noisepac import Rectangle, Stat


@dataclass(frozen=True)
class PositiveBeyond:
    """A positive example strictly below the cut (sign 1) or strictly above it (sign -1)."""

    axis: int
    sign: int
    cut: float

    def __call__(self, x: Any, b: int) -> bool:
        if b == 0:
            return False
        return x[self.axis] < self.cut if self.sign == 1 else x[self.axis] > self.cut


def find_side(stat: Stat, axis: int, sign: int, quantiles: np.ndarray, tau: float) -> float:
    """A cut that loses at most 2.5 tau of the positives, where the next cut inwards surely loses some."""
    # The float just inside each quantile is a cut too, so that an atom can be left out.
    inner = np.nextafter(quantiles, sign * np.inf)
    cuts = [-sign * math.inf, *np.unique(np.concatenate([quantiles, inner]))[::sign].tolist()]
    safe, unsafe = 0, len(cuts)
    while unsafe - safe > 1:
        middle = (safe + unsafe) // 2
        if stat(PositiveBeyond(axis, sign, cuts[middle]), tau) <= 1.5 * tau:
            safe = middle
        else:
            unsafe = middle
    return cuts[safe]


def learn_rectangle(stat: Stat, unlabeled: Any, n: int, epsilon: float, delta: float) -> Rectangle:
    """Each of the 2n sides costs at most `slab` in false positives and `slab` in false negatives."""
    slab = epsilon / (4 * n)
    # Chernoff: the strip of weight `slab` outside a true side gets fewer than `step` points, and so
    # may hold no quantile, with probability at most exp(-9 m slab / 32) < delta / 2n.
    m = math.ceil(4 * math.log(2 * n / delta) / slab)
    step = max(1, math.floor(m * slab / 4))
    X = unlabeled(m)
    low, high = [], []
    for axis in range(n):
        quantiles = np.sort(X[:, axis])[::step]
        low.append(find_side(stat, axis, 1, quantiles, slab / 2.5))
        high.append(find_side(stat, axis, -1, quantiles, slab / 2.5))
    return Rectangle(low, high)
