import math

import numpy as np


def hard_instance(table: np.ndarray, epsilon: float) -> tuple[int, int, np.ndarray] | None:
    """Any two different concepts will do: put all the weight on one point where they differ."""
    differences = np.argwhere(table != table[0])
    if len(differences) == 0:
        return None
    row, column = differences[0]
    weights = np.zeros(table.shape[1])
    weights[column] = 1
    return 0, row, weights


def binomial(n: int, k: int, p: float) -> float:
    return math.comb(n, k) * p**k * (1 - p) ** (n - k)


def least_failure(m: int, weight: float, eta: float) -> float:
    """The best test is a majority vote of the k labels seen at that point, with a coin for a tie."""
    total = 0.0
    for k in range(m + 1):
        outvoted = sum(binomial(k, flips, eta) for flips in range(k // 2 + 1, k + 1))
        tied = binomial(k, k // 2, eta) if k % 2 == 0 else 0
        total += binomial(m, k, weight) * (outvoted + tied / 2)
    return total
