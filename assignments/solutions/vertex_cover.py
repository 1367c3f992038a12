import numpy as np

from noisepac import Conjunction


def graph_to_sample(n: int, edges: list[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    positives = [[int(j != v) for j in range(n)] for v in range(n)]
    negatives = [[int(j not in edge) for j in range(n)] for edge in edges] * (n + 1)
    return np.array(positives + negatives), np.array([1] * len(positives) + [0] * len(negatives))


def conjunction_to_cover(h: Conjunction) -> set[int]:
    return {z.index for z in h.literals}
