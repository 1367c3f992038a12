"""The task is in handouts/lower-bound.md."""

import math

import numpy as np


def hard_instance(table: np.ndarray, epsilon: float) -> tuple[int, int, np.ndarray] | None:
    """(i, j, weights) such that no hypothesis is within epsilon of both rows, or None if there is none."""
    raise NotImplementedError


def least_failure(m: int, weight: float, eta: float) -> float:
    """The least probability with which a learner that draws m examples picks the wrong concept."""
    raise NotImplementedError
