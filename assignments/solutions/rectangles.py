import math

import numpy as np

from noisepac import Rectangle, show


def innermost_side(stat, j: int, sign: int, values: np.ndarray, tau: float) -> float:
    """A lower side for sign * x[j] with little positive weight below it, at or inside the true one."""
    candidates = [-math.inf, *np.unique(values).tolist(), math.inf]
    accepted, rejected = 0, len(candidates)
    while rejected - accepted > 1:
        middle = (accepted + rejected) // 2
        a = candidates[middle]
        if stat(lambda x, b: b == 1 and sign * x[j] < a, tau) <= 2.5 * tau:
            accepted = middle
        else:
            rejected = middle
    return candidates[accepted]


def learn_rectangle(stat, unlabeled, n: int, epsilon: float, delta: float) -> Rectangle:
    tau = epsilon / (8 * n)
    X = unlabeled(math.ceil(math.log(2 * n / delta) / tau))
    low, high = [-math.inf] * n, [math.inf] * n
    for j in range(n):
        low[j] = innermost_side(stat, j, 1, X[:, j], tau)
        high[j] = -innermost_side(stat, j, -1, -X[:, j], tau)
        show(Rectangle(low, high))
    return Rectangle(low, high)
