"""A predicate as data."""

from typing import Any

import numpy as np

from noisepac.parameters import require_width
from noisepac.predicates.diagram import (
    BIT_CUTS,
    FALSE,
    TRUE,
    Node,
    both,
    children_first,
    choose,
    either,
    follow,
    negation,
)
from noisepac.predicates.formula import formula
from noisepac.predicates.rows import Point, Row, as_bit
from noisepac.predicates.samples import on_rows
from noisepac.predicates.symbols import truth_of
from noisepac.predicates.work import STEPS_PER_NODE, cached, charge

BITS = (np.int64(0), np.int64(1))


def bit_at(diagram: Node, x: Any) -> Any:
    """A diagram's value at a point or at its stand-in, typed like the bits of a real example."""
    if type(x) is Point:
        return as_bit(diagram)
    if type(x) is Row:
        return as_bit(_composed(diagram, x))
    return BITS[1] if follow(diagram, x) else BITS[0]


def _composed(diagram: Node, row: Row) -> Node:
    """Where the diagram holds on a row that was computed from x."""
    new = {FALSE: FALSE, TRUE: TRUE}
    for node in children_first(diagram, (FALSE, TRUE)):
        charge(STEPS_PER_NODE)
        new[node] = new[node.children[0]]
        for cut, child in zip((1,) if node.cuts == BIT_CUTS else node.cuts, node.children[1:], strict=True):
            new[node] = choose(truth_of(row[node.index] >= cut), new[child], new[node])
    return new[diagram]


class Predicate:
    """chi(x, b) as two diagrams over x, one for each label. Make them with `predicate`."""

    def __init__(self, if_0: Node, if_1: Node, real: bool) -> None:
        self.if_0, self.if_1, self.real = if_0, if_1, real
        self.width = (if_0.reads | if_1.reads).bit_length()
        self._hash = hash((if_0, if_1))

    def __call__(self, x: Any, b: Any) -> Any:
        require_width(self.width, len(x))
        return bit_at(self.if_1 if b else self.if_0, x)

    def on_rows(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        if self.if_0 is self.if_1:
            return on_rows(self.if_0, X)
        if_0, if_1 = on_rows(self.if_0, X), on_rows(self.if_1, X)
        return np.asarray(if_0 ^ ((if_0 ^ if_1) & (np.asarray(y) != 0)))

    def __and__(self, other: "Predicate") -> "Predicate":
        return predicate(both(self.if_0, other.if_0), both(self.if_1, other.if_1), self.real)

    def __or__(self, other: "Predicate") -> "Predicate":
        return predicate(either(self.if_0, other.if_0), either(self.if_1, other.if_1), self.real)

    def __invert__(self) -> "Predicate":
        return predicate(negation(self.if_0), negation(self.if_1), self.real)

    @property
    def flipped(self) -> "Predicate":
        """chi(x, 1 - b)."""
        return predicate(self.if_1, self.if_0, self.real)

    @property
    def label_matters(self) -> "Predicate":
        """The region X1 of section 5.4.1, where chi(x, 0) != chi(x, 1)."""
        differ = choose(self.if_0, negation(self.if_1), self.if_1)
        return predicate(differ, differ, self.real)

    @property
    def impossible(self) -> bool:
        return self.if_0 is FALSE and self.if_1 is FALSE

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Predicate):
            return NotImplemented
        return self.if_0 is other.if_0 and self.if_1 is other.if_1 and self.real == other.real

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Predicate, (self.if_0, self.if_1, self.real)

    def __repr__(self) -> str:
        return formula(self.if_0, self.if_1, self.real)


predicate = cached(1 << 14)(Predicate)


def always(real: bool) -> Predicate:
    return predicate(TRUE, TRUE, real)
