"""The task is in handouts/vertex-cover.md."""

import numpy as np

from noisepac import Conjunction


def graph_to_sample(n: int, edges: list[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    """A sample (X, y) whose best monotone conjunctions are the minimum vertex covers."""
    raise NotImplementedError


def conjunction_to_cover(h: Conjunction) -> set[int]:
    """The cover that a best conjunction stands for."""
    raise NotImplementedError
