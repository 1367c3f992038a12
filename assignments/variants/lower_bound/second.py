"""Two different concepts suffice, and the best learner follows the majority where they differ."""

import numpy as np


def hard_instance(table: np.ndarray, epsilon: float) -> tuple[int, int, np.ndarray] | None:
    """On the points where two rows differ, any labelling's two errors add up to 1 > 2 epsilon."""
    last = len(table) - 1
    for i in range(last):
        differ = table[i] != table[last]
        if differ.any():
            return i, last, differ / differ.sum()
    return None


def least_failure(m: int, weight: float, eta: float) -> float:
    """A dynamic programme over the lead of true labels over flipped ones. A tie goes to a coin."""
    step = [weight * eta, 1 - weight, weight * (1 - eta)]
    lead = np.ones(1)  # after t examples, lead[t + d] is the probability of a lead of d
    for _ in range(m):
        lead = np.convolve(lead, step)
    return float(lead[:m].sum() + lead[m] / 2)
