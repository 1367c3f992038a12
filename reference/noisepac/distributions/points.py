"""A distribution given point by point."""

from typing import Any

import numpy as np

from noisepac.distributions.base import Distribution, Support, choose, merged, normalised
from noisepac.parameters import dimension, out_of_range
from noisepac.predicates.diagram import TRUE, Node
from noisepac.predicates.samples import RowSets, as_rows


class WeightedPoints(Distribution):
    """The rows of `points`, in proportion to `weights`. Integer rows are bits; float rows are real."""

    def __init__(self, points: Any, weights: Any = None) -> None:
        rows = as_rows(points)
        self.n = dimension(rows.shape[1])
        self.real = rows.dtype.kind == "f"
        if not (np.isfinite(rows) if self.real else (rows == 0) | (rows == 1)).all():
            raise out_of_range("points", points, "bits, or finite floats")
        rows = rows.astype(np.float64 if self.real else np.uint8)
        self.points, self.weights = merged(rows, normalised(weights, len(rows)))
        self._sets = RowSets(self.points)

    def sample(self, rng: np.random.Generator, m: int) -> np.ndarray:
        return self.points.take(choose(rng, self.weights, m), axis=0)

    def mass(self, region: Node, within: Node = TRUE) -> float:
        rows = self._sets.holding(region) & self._sets.holding(within)
        return min(1.0, float(self.weights @ self._sets.bits(rows))) if rows else 0.0

    def _list_support(self) -> Support:
        return self.points, self.weights

    def __repr__(self) -> str:
        if len(self.points) > 6 or self.n > 16:
            return f"{len(self.points)} weighted points with n = {self.n}"
        pairs = zip(self.points, self.weights, strict=True)
        return ", ".join(f"{self._written(x)} with mass {weight:.3g}" for x, weight in pairs)

    def _written(self, x: np.ndarray) -> str:
        return f"({', '.join(f'{value:.4g}' for value in x)})" if self.real else "".join(map(str, x))
