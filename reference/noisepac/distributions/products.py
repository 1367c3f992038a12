"""Distributions whose coordinates are independent."""

import math
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from noisepac.distributions.base import MAX_SUPPORT, Distribution, Support, choose, merged, normalised
from noisepac.distributions.coins import toss
from noisepac.parameters import dimension, number, require_width
from noisepac.predicates.diagram import BIT_CUTS, FALSE, TRUE, Node, both, children_first
from noisepac.predicates.work import Memo

_MAX_REMEMBERED = 1 << 17
_SHORT_DIAGRAM = 8

Frontier = dict[Node, float]  # where a random point has got to in a diagram, with the chance of each node


class _Independent(Distribution):
    def __init__(self, n: int) -> None:
        self.n = dimension(n)
        self._known: Memo[Node, float] = Memo()
        self._frontiers: Memo[Node, tuple[list[int], list[Frontier]]] = Memo()

    @abstractmethod
    def _interval_masses(self, index: int, cuts: tuple[float, ...]) -> Sequence[float]:
        """The probability that x[index] falls in each interval between the cuts."""

    @abstractmethod
    def _atoms(self) -> list[list[tuple[float, float]]] | None:
        """For each coordinate its values and their weights, or None if some coordinate is continuous."""

    def mass(self, region: Node, within: Node = TRUE) -> float:
        if within.index >= region.index or not region.children or within.reads.bit_count() <= _SHORT_DIAGRAM:
            return self._mass(both(region, within))
        # `within` is a target, met again and again: its coordinates before the region's are summed once.
        total = 0.0
        for node, chance in self._frontier(within, region.index).items():
            total += chance * self._mass(both(region, node))
        return min(total, 1.0)

    def _mass(self, root: Node) -> float:
        known = self._known
        if root not in known:
            require_width(root.reads.bit_length(), self.n)
            known.make_room(_MAX_REMEMBERED)
            known[FALSE], known[TRUE] = 0.0, 1.0
            for node in children_first(root, known):
                total = 0.0
                for share, child in zip(self._interval_masses(node.index, node.cuts), node.children):  # noqa: B905
                    total += share * known[child]
                known[node] = total if total < 1 else 1.0
        return known[root]

    def _frontier(self, root: Node, index: int) -> Frontier:
        """The frontier once the coordinates before `index` have been read."""
        if root not in self._frontiers:
            require_width(root.reads.bit_length(), self.n)
            self._frontiers.make_room(8)
            self._frontiers[root] = [root.index], [{root: 1.0}]
        next_indices, frontiers = self._frontiers[root]
        while next_indices[-1] < index:
            after: Frontier = {}
            for node, chance in frontiers[-1].items():
                if node.index > next_indices[-1]:
                    after[node] = after.get(node, 0.0) + chance
                    continue
                for share, child in zip(self._interval_masses(node.index, node.cuts), node.children):  # noqa: B905
                    if child is not FALSE:
                        after[child] = after.get(child, 0.0) + chance * share
            frontiers.append(after)
            next_indices.append(min([node.index for node in after]))
        return frontiers[bisect_left(next_indices, index)]

    def _list_support(self) -> Support | None:
        atoms = self._atoms()
        if atoms is None or sum([math.log2(len(choices)) for choices in atoms]) > math.log2(MAX_SUPPORT):
            return None
        weights = np.ones(1)
        points = np.empty((math.prod(map(len, atoms)), self.n), np.float64 if self.real else np.uint8)
        for j, choices in enumerate(atoms):
            values, shares = np.array(choices).T
            points.reshape(len(weights), len(values), -1, self.n)[..., j] = values[:, None]
            weights = np.outer(weights, shares).ravel()
        return merged(points, weights) if self.real else (points, weights)


class Product(_Independent):
    """Independent bits: x[j] is 1 with probability p[j]."""

    real = False

    def __init__(self, p: Iterable[float]) -> None:
        chances = p.tolist() if isinstance(p, np.ndarray) else list(p)
        for j, chance in enumerate(chances):
            if type(chance) is not float or not 0 <= chance <= 1:
                chances[j] = number(f"p[{j}]", chance, 0, 1, "[]")
        super().__init__(len(chances))
        self.p = np.array(chances)
        self._shares = [(1 - chance, chance) for chance in chances]

    def sample(self, rng: np.random.Generator, m: int) -> np.ndarray:
        return toss(rng, self.p, m)

    def _interval_masses(self, index: int, cuts: tuple[float, ...]) -> Sequence[float]:
        if cuts == BIT_CUTS:
            return self._shares[index]
        return Marginal([0, 1], self._shares[index]).interval_masses(cuts)

    def _atoms(self) -> list[list[tuple[float, float]]]:
        return [[(bit, share) for bit, share in enumerate(shares) if share] for shares in self._shares]

    def __repr__(self) -> str:
        return f"independent bits with Pr[x_j = 1] = {_listed(f'{chance:.3g}' for chance in self.p)}"


class Uniform(Product):
    """All 2^n points equally likely."""

    def __init__(self, n: int) -> None:
        super().__init__([0.5] * dimension(n))

    def __repr__(self) -> str:
        return f"uniform on {self.n} bits"


class Marginal:
    """One real coordinate: a mixture of pieces, each an atom `a` or a uniform interval `(low, high)`."""

    def __init__(self, pieces: Sequence[float | tuple[float, float]], weights: Any = None) -> None:
        self.pieces: list[tuple[float, float, float]] = []
        for piece, weight in zip(pieces, normalised(weights, len(pieces)).tolist(), strict=True):
            low, high = piece if isinstance(piece, tuple | list) else (piece, piece)
            low = number("low", low, -1e300, 1e300)
            self.pieces.append((low, number("high", high, low, 1e300, "[)"), weight))

    def sample(self, rng: np.random.Generator, m: int) -> np.ndarray:
        low, high, weights = np.array(self.pieces).T
        piece = choose(rng, weights, m) if len(weights) > 1 else 0
        return np.asarray(low[piece] + (high - low)[piece] * rng.random(m))

    def interval_masses(self, cuts: tuple[float, ...]) -> list[float]:
        masses = []
        for start, end in zip((-math.inf, *cuts), (*cuts, math.inf), strict=True):
            total = 0.0
            for low, high, weight in self.pieces:
                if low == high:
                    total += weight * (start <= low < end)
                elif end > math.nextafter(start, math.inf):  # a single real number has no length
                    total += weight * max(0.0, min(end, high) - max(start, low)) / (high - low)
            masses.append(total)
        return masses

    def __repr__(self) -> str:
        parts = [f"{low:.4g}" if low == high else f"[{low:.4g}, {high:.4g}]" for low, high, _ in self.pieces]
        if len(parts) == 1:
            return parts[0]
        return (
            "{"
            + _listed(f"{part}: {piece[2]:.2g}" for part, piece in zip(parts, self.pieces, strict=True))
            + "}"
        )


class RealProduct(_Independent):
    """Independent real coordinates. A pair `(low, high)` stands for the uniform Marginal on it."""

    real = True

    def __init__(self, marginals: Iterable[Marginal | tuple[float, float]]) -> None:
        self.marginals = [each if isinstance(each, Marginal) else Marginal([each]) for each in marginals]
        super().__init__(len(self.marginals))

    def sample(self, rng: np.random.Generator, m: int) -> np.ndarray:
        return np.column_stack([marginal.sample(rng, m) for marginal in self.marginals])

    def _interval_masses(self, index: int, cuts: tuple[float, ...]) -> Sequence[float]:
        return self.marginals[index].interval_masses(cuts)

    def _atoms(self) -> list[list[tuple[float, float]]] | None:
        if any(low < high and weight for each in self.marginals for low, high, weight in each.pieces):
            return None
        return [[(low, weight) for low, _, weight in each.pieces if weight] for each in self.marginals]

    def __repr__(self) -> str:
        return f"independent coordinates on {_listed(map(repr, self.marginals))}"


def _listed(parts: Iterable[str], most: int = 12) -> str:
    listed = list(parts)
    return ", ".join(listed[:most]) + (", …" if len(listed) > most else "")
