"""A predicate as data."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from noisepac.parameters import require_width
from noisepac.predicates.diagram import FALSE, TRUE, Node, both, either, follow, negation
from noisepac.predicates.formula import formula
from noisepac.predicates.rows import Point, as_bit
from noisepac.predicates.samples import on_rows

BITS = (np.int64(0), np.int64(1))


def bit_at(diagram: Node, x: Any) -> Any:
    """A diagram's value at a point or at its stand-in, typed like the bits of a real example."""
    if type(x) is Point:
        return as_bit(diagram)
    return BITS[1] if follow(diagram, x) else BITS[0]


class Predicate:
    """chi(x, b) as two diagrams over x, one for each label. Make them with `predicate`."""

    def __init__(self, if_0: Node, if_1: Node, real: bool) -> None:
        self.if_0, self.if_1, self.real = if_0, if_1, real
        self.width = (if_0.reads | if_1.reads).bit_length()

    def __call__(self, x: Any, b: Any) -> Any:
        require_width(self.width, len(x))
        return bit_at(self.if_1 if b else self.if_0, x)

    def on_rows(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        if self.if_0 is self.if_1:
            return on_rows(self.if_0, X)
        return np.where(y, on_rows(self.if_1, X), on_rows(self.if_0, X))

    def __and__(self, other: "Predicate") -> "Predicate":
        return predicate(both(self.if_0, other.if_0), both(self.if_1, other.if_1), self.real)

    def __or__(self, other: "Predicate") -> "Predicate":
        return predicate(either(self.if_0, other.if_0), either(self.if_1, other.if_1), self.real)

    def __invert__(self) -> "Predicate":
        return predicate(negation(self.if_0), negation(self.if_1), self.real)

    @cached_property
    def flipped(self) -> "Predicate":
        """chi(x, 1 - b)."""
        return predicate(self.if_1, self.if_0, self.real)

    @cached_property
    def label_matters(self) -> "Predicate":
        """The region X1 of section 5.4.1, where chi(x, 0) != chi(x, 1)."""
        return (self & ~self.flipped) | (~self & self.flipped)

    @property
    def impossible(self) -> bool:
        return self.if_0 is FALSE and self.if_1 is FALSE

    def __repr__(self) -> str:
        return formula(self.if_0, self.if_1, self.real)


predicate = lru_cache(maxsize=1 << 14)(Predicate)


def always(real: bool) -> Predicate:
    return predicate(TRUE, TRUE, real)
