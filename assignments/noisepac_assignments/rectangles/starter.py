"""The task is in handouts/rectangles.md."""

import math
from typing import Any

import numpy as np

from noisepac import Rectangle, Stat, show


def learn_rectangle(stat: Stat, unlabeled: Any, n: int, epsilon: float, delta: float) -> Rectangle:
    """A rectangle with error at most epsilon, except with probability delta over unlabeled(m)."""
    raise NotImplementedError
