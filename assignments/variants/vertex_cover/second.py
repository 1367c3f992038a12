"""Vertex cover as minimising disagreements: a vertex costs 1 and an uncovered edge n + 1."""

import numpy as np

from noisepac import Conjunction


def graph_to_sample(n: int, edges: list[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    """One uncovered edge costs more than taking every vertex, so the best conjunctions are covers."""
    vertex_rows = 1 - np.eye(n, dtype=int)  # positive; wrong exactly when x_i is taken
    ends = np.array(edges, dtype=int).reshape(-1, 2)
    edge_rows = vertex_rows[ends[:, 0]] & vertex_rows[ends[:, 1]]  # negative; wrong when neither end is
    X = np.vstack([np.repeat(edge_rows, n + 1, axis=0), vertex_rows])
    y = np.repeat([0, 1], [len(X) - n, n])
    return X, y


def conjunction_to_cover(h: Conjunction) -> set[int]:
    """The vertices whose variables appear in h."""
    return {z.index for z in h.literals}
