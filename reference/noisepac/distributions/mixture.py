"""Mixtures, which make coordinates depend on each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from noisepac.distributions.base import MAX_SUPPORT, Distribution, Support, choose, merged, normalised
from noisepac.parameters import out_of_range
from noisepac.predicates.diagram import TRUE, Node
from noisepac.predicates.work import at_a_discount


class Mixture(Distribution):
    """Pick one of the components, in proportion to `weights`, and draw from it."""

    def __init__(self, components: Sequence[Distribution], weights: Any = None) -> None:
        if len({(each.n, each.real) for each in components}) != 1:
            raise out_of_range("components", components, "one or more distributions over the same points")
        self.n, self.real = components[0].n, components[0].real
        self.weights = normalised(weights, len(components))
        self.parts = list(zip(components, self.weights.tolist(), strict=True))

    def sample(self, rng: np.random.Generator, m: int) -> np.ndarray:
        chosen = choose(rng, self.weights, m)
        X = np.empty((m, self.n), np.float64 if self.real else np.uint8)
        for i, (component, _) in enumerate(self.parts):
            rows = np.flatnonzero(chosen == i)
            X[rows] = component.sample(rng, len(rows))
        return X

    def mass(self, region: Node, within: Node = TRUE) -> float:
        (first, share), *others = self.parts
        total = share * first.mass(region, within)
        for component, weight in others:
            total += weight * at_a_discount(component.mass, region, within)
        return min(1.0, total)

    def _list_support(self) -> Support | None:
        listed = [(part.support[0], weight * part.support[1]) for part, weight in self.parts if part.support]
        if len(listed) < len(self.parts):
            return None
        support = merged(*map(np.concatenate, zip(*listed, strict=True)))
        return support if len(support[1]) <= MAX_SUPPORT else None

    def __repr__(self) -> str:
        if len(self.parts) > 3:
            return f"a mixture of {len(self.parts)} distributions with n = {self.n}"
        return " + ".join(f"{weight:.3g} × ({component})" for component, weight in self.parts)
