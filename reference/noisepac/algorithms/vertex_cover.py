"""Minimising disagreements over monotone conjunctions is NP-hard: the reduction from vertex cover."""

from collections.abc import Iterable

import numpy as np

from noisepac.concepts import Conjunction, Literal
from noisepac.parameters import dimension, out_of_range, whole


def graph_to_sample(n: int, edges: Iterable[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    """A sample on which the AND of a vertex set T has |T| + (n + 1) * (edges T misses) disagreements."""
    positives = 1 - np.eye(dimension(n), dtype=np.int64)
    ends = np.array([_ends(edge, n) for edge in edges], np.int64).reshape(-1, 2)
    negatives = np.repeat(positives[ends[:, 0]] & positives[ends[:, 1]], n + 1, axis=0)
    return np.concatenate([positives, negatives]), np.repeat([1, 0], [n, len(negatives)])


def _ends(edge: tuple[int, int], n: int) -> list[int]:
    if len(edge) != 2:
        raise out_of_range("edge", edge, "two vertices")
    return [whole("vertex", vertex, 0, n - 1) for vertex in edge]


def conjunction_to_cover(h: Conjunction) -> set[int]:
    """A cover no larger than the number of disagreements, whenever that number is at most n."""
    return {z.index for z in h.literals}


def cover_to_conjunction(cover: Iterable[int]) -> Conjunction:
    """A monotone conjunction with one disagreement for each vertex of the cover."""
    return Conjunction(Literal(vertex) for vertex in cover)
