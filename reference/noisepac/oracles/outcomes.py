"""Counts over a sample that is never drawn: one multinomial vector has the same distribution."""

from dataclasses import dataclass

import numpy as np

from noisepac.distributions.base import Support
from noisepac.instance import Instance
from noisepac.parameters import out_of_range
from noisepac.predicates.predicate import Predicate, always
from noisepac.predicates.samples import RowSets
from noisepac.predicates.work import charge, limited

MAX_OUTCOMES = 1 << 12
_MAX_TABLE_CELLS = 1 << 24
FEW_PREDICATES = 4
_STEPS_PER_CELL = 4
_STEPS_PER_SPLIT = 50
_EXACT_IN_FLOATS = 1 << 52
_MODERATE = 1 << 40
_RARE = 1e-7  # well below _MODERATE / MAX_EXAMPLES


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Disjoint possibilities for one example. `table` has a row for each, saying what holds there."""

    chances: np.ndarray
    table: np.ndarray

    @classmethod
    def of(cls, chances: np.ndarray, table: np.ndarray) -> "Outcomes":
        # NumPy gives the last outcome whatever rounding leaves over, so that must be the likeliest one.
        order = chances.argsort(kind="stable")[len(chances) - np.count_nonzero(chances) :]
        return cls(chances.take(order) / chances.sum(), table.take(order, axis=0))

    def frequencies(self, rng: np.random.Generator, m: int) -> np.ndarray:
        """How often each outcome comes in m examples."""
        if m <= 16 * _MODERATE or self.chances[0] >= _RARE:
            return _multinomial(rng, m, self.chances)
        # NumPy is biased for a rare outcome among so many. Think of an example as a uniform number, with the
        # rare outcomes next to 0: only the lowest few can fall there, and they are uniform below the next.
        rare, common = np.split(self.chances, [np.searchsorted(self.chances.cumsum(), _RARE)])
        edge = rng.beta(_MODERATE + 1, m - _MODERATE)
        few = rng.multinomial(_MODERATE, [*(rare / edge), 0])[:-1]
        return np.concatenate([few, _multinomial(rng, m - int(few.sum()), common / common.sum())])

    def totals(self, rng: np.random.Generator, m: int) -> list[int]:
        """How often each column of the table holds in m examples."""
        counts = self.frequencies(rng, m)
        small = self.table.dtype == np.int64
        totals: list[int] = (
            counts.dot(self.table) if small else np.einsum("i,ij", counts, self.table)
        ).tolist()
        return totals


def _multinomial(rng: np.random.Generator, m: int, chances: np.ndarray) -> np.ndarray:
    if m <= _EXACT_IN_FLOATS:
        return rng.multinomial(m, chances)
    # NumPy works in floats, which would make every large count even. A moderate part fills the gaps.
    return rng.multinomial(m - _MODERATE, chances) + rng.multinomial(_MODERATE, chances)


def labelled_support(instance: Instance, support: Support, eta: float) -> Outcomes:
    """Every possible example, as the row (x, b)."""
    points, weights = support
    clean = instance.target.holds_on(points).view(np.uint8)
    table = np.column_stack([np.concatenate([points, points]), np.concatenate([clean, 1 - clean])])
    return Outcomes.of(np.concatenate([(1 - eta) * weights, eta * weights]), table)


@limited
def joint_outcomes(instance: Instance, eta: float, predicates: tuple[Predicate, ...]) -> Outcomes:
    """The combinations of truth values that the predicates can take on one example."""
    support = instance.distribution.support if len(predicates) > FEW_PREDICATES else None
    if support and len(support[0]) * len(predicates) <= _MAX_TABLE_CELLS:
        return _on_support(instance, support, eta, predicates)
    cells: list[tuple[Predicate, float, bytes]] = [(always(instance.distribution.real), 1.0, b"")]
    for chi in predicates:
        charge(_STEPS_PER_CELL * len(cells))
        opposite, split = ~chi, []
        for cell, chance, bits in cells:
            inside = cell & chi
            if inside.impossible or inside == cell:
                split.append((cell, chance, bits + (b"\0" if inside.impossible else b"\1")))
                continue
            charge(_STEPS_PER_SPLIT)
            for part, bit in (cell & opposite, b"\0"), (inside, b"\1"):
                if share := instance.probability(part, eta):
                    split.append((part, share, bits + bit))
        if len(cells := split) > MAX_OUTCOMES:
            raise out_of_range(
                "the number of predicates counted together",
                len(predicates),
                f"small enough that they have at most {MAX_OUTCOMES:,} joint outcomes; count them separately",
            )
    table = np.frombuffer(b"".join([cell[2] for cell in cells]), np.uint8).reshape(len(cells), -1)
    chances = np.array([cell[1] for cell in cells])
    return Outcomes.of(chances, table if len(predicates) > FEW_PREDICATES else table.astype(np.int64))


def _on_support(
    instance: Instance, support: Support, eta: float, predicates: tuple[Predicate, ...]
) -> Outcomes:
    """An outcome for each point and label."""
    points, weights = support
    sets, size = RowSets(points), len(points)
    clean = instance.target.holds_on(points)
    table = np.empty((len(predicates), 2 * size), np.uint8)
    for row, chi in zip(table, predicates, strict=True):
        row[:size], row[size:] = sets.bits(sets.holding(chi.if_0)), sets.bits(sets.holding(chi.if_1))
    chances = [weights * np.where(clean == label, 1 - eta, eta) for label in (0, 1)]
    return Outcomes.of(np.concatenate(chances), table.T)
