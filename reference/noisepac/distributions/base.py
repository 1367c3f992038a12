"""What every distribution offers."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from noisepac.parameters import out_of_range
from noisepac.predicates.diagram import TRUE, Node

MAX_SUPPORT = 1 << 16

Support = tuple[np.ndarray, np.ndarray]


class Distribution(ABC):
    n: int
    real: bool

    @abstractmethod
    def sample(self, rng: np.random.Generator, m: int) -> np.ndarray:
        """m independent points, as rows of float64 or of uint8 bits."""

    @abstractmethod
    def mass(self, region: Node, within: Node = TRUE) -> float:
        """The probability that both diagrams are true. It is exactly 0 if that cannot happen."""

    @cached_property
    def support(self) -> Support | None:
        """The distinct points and their weights, or None if there are too many to list."""
        return self._list_support()

    @abstractmethod
    def _list_support(self) -> Support | None: ...


def normalised(weights: Any, count: int) -> np.ndarray:
    """`count` weights that add up to 1; equal ones if `weights` is None."""
    given = np.ones(count) if weights is None else np.array(weights, np.float64)
    if given.shape != (count,) or not np.all(given >= 0) or not 0 < given.sum() < np.inf:
        raise out_of_range("weights", weights, f"{count} finite numbers of at least 0, not all 0")
    return np.asarray(given / given.sum())


def distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and for each given row its place among them."""
    rows = np.ascontiguousarray(rows + 0)  # adding 0 turns -0.0 into 0.0
    keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, first, place = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], place


def merged(points: np.ndarray, weights: np.ndarray) -> Support:
    distinct, place = distinct_rows(points[weights > 0])
    return distinct, np.bincount(place, weights[weights > 0])


def choose(rng: np.random.Generator, weights: np.ndarray, m: int) -> np.ndarray:
    """m independent indices into `weights`."""
    edges = np.cumsum(weights)
    return np.searchsorted(edges / edges[-1], rng.random(m), side="right")
