"""Counts over a sample that is never drawn: one multinomial vector has the same distribution."""

from dataclasses import dataclass

import numpy as np

from noisepac.distributions.base import Support
from noisepac.instance import Instance
from noisepac.parameters import out_of_range
from noisepac.predicates.predicate import Predicate, always
from noisepac.predicates.samples import on_rows

MAX_OUTCOMES = 1 << 12
_MAX_TABLE_CELLS = 1 << 24
_FEW_PREDICATES = 4


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Disjoint possibilities for one example. `table` has a row for each, saying what holds there."""

    chances: np.ndarray
    table: np.ndarray

    @classmethod
    def of(cls, chances: np.ndarray, table: np.ndarray) -> "Outcomes":
        # NumPy gives the last outcome whatever rounding leaves over, so that must be the likeliest one.
        order = np.argsort(chances, kind="stable")[np.count_nonzero(chances == 0) :]
        return cls(chances[order] / chances.sum(), table[order])


def labelled_support(instance: Instance, support: Support, eta: float) -> Outcomes:
    """Every possible example, as the row (x, b)."""
    points, weights = support
    clean = on_rows(instance.target.diagram, points)
    table = np.column_stack([np.concatenate([points, points]), np.concatenate([clean, 1 - clean])])
    return Outcomes.of(np.concatenate([(1 - eta) * weights, eta * weights]), table)


def joint_outcomes(instance: Instance, eta: float, predicates: tuple[Predicate, ...]) -> Outcomes:
    """The combinations of truth values that the predicates can take on one example."""
    support = instance.distribution.support if len(predicates) > _FEW_PREDICATES else None
    if support and len(support[0]) * len(predicates) <= _MAX_TABLE_CELLS:
        examples = labelled_support(instance, support, eta)
        X, y = np.asfortranarray(examples.table[:, :-1]), examples.table[:, -1]
        return Outcomes(examples.chances, np.column_stack([chi.on_rows(X, y) for chi in predicates]))
    cells: list[tuple[Predicate, float, tuple[int, ...]]] = [(always(instance.distribution.real), 1.0, ())]
    for chi in predicates:
        sides = (0, ~chi), (1, chi)
        cells = [
            (part, chance, (*bits, bit))
            for cell, _, bits in cells
            for bit, side in sides
            if not (part := cell & side).impossible and (chance := instance.probability(part, eta))
        ]
        if len(cells) > MAX_OUTCOMES:
            raise out_of_range(
                "the number of predicates counted together",
                len(predicates),
                f"small enough that they have at most {MAX_OUTCOMES:,} joint outcomes; count them separately",
            )
    return Outcomes.of(np.array([cell[1] for cell in cells]), np.array([cell[2] for cell in cells], np.int64))
